// Results go to stdout; progress and errors go to stderr.
import { stripVTControlCharacters } from 'node:util';
import type { Reply } from '#shared/reply.ts';

export const EXIT = { fault: 1, usage: 2, unknown: 5, unstartable: 127 } as const;

const EXIT_OF_OUTCOME: Record<Reply['outcome'] | 'preview', number> = {
  written: 0,
  duplicate: 0,
  in_progress: 0,
  preview: 0,
  failed: 1,
  invalid: 2,
  late: 3,
  not_open: 4,
};

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2));
}

export function printReply(reply: { outcome: keyof typeof EXIT_OF_OUTCOME }): void {
  printJson(reply);
  process.exitCode = EXIT_OF_OUTCOME[reply.outcome];
}

/** JSON if it was asked for, or else lines for a person. */
export function printResult(options: { json?: boolean }, value: unknown, lines: () => string[]): void {
  if (options.json) printJson(value);
  else print(lines().map(plain).join('\n'));
}

export function note(text: string): void {
  process.stderr.write(`${text.split('\n').map(plain).join('\n')}\n`);
}

/** What an agent wrote must not be able to move the cursor or repaint the terminal. */
export function plain(text: string): string {
  return stripVTControlCharacters(text).replace(/\p{Cc}+/gu, ' ');
}
