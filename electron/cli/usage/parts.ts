// biome-ignore lint/suspicious/noExplicitAny: commander's arguments are untyped, and each handler declares its own.
type Handler = (...args: any[]) => Promise<void>;

/** The code behind a command loads only when it is run. */
export function lazy<Name extends string>(load: () => Promise<Record<NoInfer<Name>, Handler>>, name: Name): Handler {
  return async (...args) => (await load())[name](...args);
}

export function examples(...lines: string[]): ['after', string] {
  return ['after', `\nExamples:\n${lines.map((line) => `  ${line}`).join('\n')}`];
}

export const JOB = ['--job <id>', 'the job; default: NIGHTDESK_JOB, or the only one'] as const;
export const JSON_FLAG = ['--json', 'print JSON'] as const;
export const DECISION =
  '{"session_date": "2027-01-04", "decision": "buy", "reason": "Above its average", "confidence": 0.6}';
