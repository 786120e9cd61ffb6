// Work that reads every page of the database. It runs on a thread of its own, so that it can delay no deadline.
import { once } from 'node:events';
import { createRequire } from 'node:module';

const WORKER = `
  const { parentPort, workerData: { sqlite, path, copyTo } } = require('node:worker_threads');
  const db = new (require(sqlite))(path, { readonly: true });
  // Held in one snapshot, or every commit elsewhere would restart a copy.
  db.exec('BEGIN; SELECT count(*) FROM sqlite_schema');
  (async () => (copyTo ? db.backup(copyTo) : db.pragma('quick_check(1)', { simple: true })))()
    .then((result) => ({ result }), ({ message, code }) => ({ failure: { message, code } }))
    .then((outcome) => { db.close(); parentPort.postMessage(outcome); });`;

/** What SQLite finds wrong with the file, or null. */
export async function findDamage(path: string): Promise<string | null> {
  const finding = await offThread({ path });
  return finding === 'ok' ? null : String(finding);
}

export async function copyDatabase(path: string, copyTo: string): Promise<void> {
  await offThread({ path, copyTo });
}

async function offThread(task: { path: string; copyTo?: string }): Promise<unknown> {
  const { Worker } = await import('node:worker_threads');
  const sqlite = createRequire(import.meta.url).resolve('better-sqlite3');
  const worker = new Worker(WORKER, { eval: true, workerData: { sqlite, ...task }, execArgv: [] });
  const [{ result, failure }] = await once(worker, 'message');
  if (failure) throw Object.assign(new Error(failure.message), { code: failure.code });
  return result;
}
