import type { Source } from '#shared/record.ts';
import type { Desk } from '../desk.ts';
import type { Queries, Statements } from './connection.ts';
import { isStorageFailure } from './faults.ts';
import type { WriteOptions } from './store.ts';

/** One snapshot of the record, and one reading of the clock. It has no way to write. */
export interface Reader extends Queries {
  now: number;
}

/** The write lock, and the clock as read once the lock was held. */
export interface Writer extends Reader, Statements {
  source: Source;
}

/** For bookkeeping that a power cut may take with it. */
export const UNFLUSHED: WriteOptions = { flush: false };

export function read<Result>(desk: Desk, work: (db: Reader) => Result): Result {
  return desk.store.read(({ get, all }) => work({ get, all, now: desk.clock.now() }));
}

export function transact<Result>(
  desk: Desk,
  work: (tx: Writer) => Result,
  options?: WriteOptions<Result>,
): Promise<Result> {
  return desk.store.write(
    ({ get, all, run }) => work({ get, all, run, now: desk.clock.now(), source: desk.source }),
    options,
  );
}

/** Runs part of a transaction so that, if it throws, only that part is undone. */
export function withSavepoint<Result>(tx: Writer, work: () => Result): Result {
  tx.run('SAVEPOINT part');
  try {
    const result = work();
    tx.run('RELEASE part');
    return result;
  } catch (error) {
    // A full disk has already rolled back the whole transaction, savepoint and all.
    if (!isStorageFailure(error)) tx.run('ROLLBACK TO part');
    throw error;
  }
}
