import { codeOf, Fault, messageOf } from '../errors.ts';

export function isBusy(error: unknown): boolean {
  return codeOf(error)?.startsWith('SQLITE_BUSY') ?? false;
}

const EXPLANATIONS: [RegExp, string][] = [
  [/^SQLITE_BUSY/, 'is locked by another program. Nothing was changed. Close that program, then try again.'],
  [
    /^(SQLITE_FULL|ENOSPC)/,
    'cannot grow, because the disk is full. Nothing was changed. Free some space, then try again.',
  ],
  [/^SQLITE_IOERR/, 'could not be read or written. The disk may be full or failing. Check it, then try again.'],
  [
    /^SQLITE_(CORRUPT|NOTADB)/,
    'is damaged, and has been left as it is. Move it away and put a copy from "backups" in its place.',
  ],
  [
    /^(SQLITE_(READONLY|CANTOPEN|PERM)|EACCES|EPERM|EROFS|ENOTDIR|EEXIST)/,
    'cannot be written: its folder is read-only or out of reach. Mend the permissions, or set NIGHTDESK_HOME.',
  ],
];

/** Turns a failure of the disk or the file into a message for the user. Anything else passes through. */
export function explained(error: unknown, path: string): unknown {
  const code = error instanceof Fault ? '' : (codeOf(error) ?? '');
  const explanation = EXPLANATIONS.find(([codes]) => codes.test(code))?.[1];
  return explanation ? new Fault(`${path} ${explanation} (${messageOf(error)})`, { cause: error }) : error;
}

/** The database itself is in trouble, as opposed to one job's part of the work. */
export function isStorageFailure(error: unknown): boolean {
  return /^SQLITE_(FULL|IOERR|CORRUPT|NOMEM|READONLY)/.test(codeOf(error) ?? '');
}
