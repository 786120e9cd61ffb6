import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { explained } from '../db/faults.ts';
import { read } from '../db/transaction.ts';
import { copyDatabase } from '../db/whole-file.ts';
import type { Desk } from '../desk.ts';
import { UserError } from '../errors.ts';
import { jobIds } from '../jobs/stored.ts';
import { iso, utcDate } from '../time/units.ts';

const DAILY_COPIES_KEPT = 5;
const DAILY = /^daily-\d{4}-\d\d-\d\d\.db$/;

/** A consistent copy, made while everything keeps running. The file appears whole or not at all. */
export async function backUp(desk: Desk, path?: string): Promise<string> {
  const stamp = iso(desk.clock.now()).replace(/[:.]/g, '-');
  const target = resolve(path ?? join(desk.home, 'backups', `nightdesk-${stamp}.db`));
  refuseToOverwriteRecord(desk, target);
  // Refuses a newer or damaged record before it is copied.
  read(desk, jobIds);
  const partial = `${target}.${desk.system.pid}.partial`;
  try {
    mkdirSync(dirname(target), { recursive: true });
    await copyDatabase(desk.store.path, partial);
    renameSync(partial, target);
    return target;
  } catch (error) {
    if (existsSync(partial)) rmSync(partial);
    throw explained(error, target);
  }
}

export function refuseToOverwriteRecord(desk: Desk, target: string): void {
  if (['', '-wal', '-shm'].some((ending) => resolve(target) === desk.store.path + ending)) {
    throw new UserError(`${target} is the live database. Choose another file.`);
  }
}

/** One copy a day, once there is a decision to lose. */
export async function backUpIfDue(desk: Desk): Promise<void> {
  const folder = join(desk.home, 'backups');
  const today = `daily-${utcDate(desk.clock.now())}.db`;
  if (existsSync(join(folder, today)) || !read(desk, (db) => db.get('SELECT 1 FROM decisions'))) return;
  await backUp(desk, join(folder, today));
  const older = readdirSync(folder).filter((name) => DAILY.test(name) && name !== today);
  for (const name of older.sort().slice(0, 1 - DAILY_COPIES_KEPT)) rmSync(join(folder, name), { force: true });
}
