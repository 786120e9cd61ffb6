import { once } from 'node:events';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';

const CHECK = `
  const { parentPort, workerData } = require('node:worker_threads');
  const db = new (require(workerData.sqlite))(workerData.path, { readonly: true });
  parentPort.postMessage(db.pragma('quick_check(1)', { simple: true }));
  db.close();`;

/** What SQLite finds wrong with the file, or null. It reads every page, so it runs off the main thread. */
export async function findDamage(path: string): Promise<string | null> {
  const sqlite = createRequire(import.meta.url).resolve('better-sqlite3');
  const [finding] = await once(
    new Worker(CHECK, { eval: true, workerData: { sqlite, path }, execArgv: [] }),
    'message',
  );
  return finding === 'ok' ? null : finding;
}
