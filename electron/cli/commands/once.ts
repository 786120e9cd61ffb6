import { runOnce } from '#core';
import { withStoppableDesk } from '../desk.ts';
import { EXIT, note } from '../output.ts';

export async function once(argv: string[], options: { run: string; step: string; honorsKey?: boolean }): Promise<void> {
  const onStderr = (text: string): void => void process.stderr.write(text);
  const result = await withStoppableDesk((desk) =>
    runOnce(desk, { ...options, argv, honorsKey: options.honorsKey ?? false, onStderr }),
  );
  if ('message' in result) {
    note(result.message);
    process.exitCode = { unknown: EXIT.unknown, unstarted: EXIT.unstartable, rehearsed: 0 }[result.outcome];
    return;
  }
  if (result.outcome === 'repeated') note(`${result.key} has already run, so this is its first result.`);
  process.stdout.write(result.stdout);
  process.exitCode = result.exitCode;
}
