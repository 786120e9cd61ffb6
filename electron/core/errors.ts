/** Something the user can put right. The message names the cause and the fix, and is shown without a stack trace. */
export class UserError extends Error {
  override name = 'UserError';
}

/** The machine let us down: a full disk, a damaged file, a lock that never lifts. Shown without a stack trace too. */
export class Fault extends Error {
  override name = 'Fault';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The system's code for an error (ENOENT, ECONNREFUSED, SQLITE_FULL), looked for down its chain of causes. */
export function codeOf(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  return 'code' in error && typeof error.code === 'string' ? error.code : codeOf(error.cause);
}
