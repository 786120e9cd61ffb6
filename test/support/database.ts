// A look into a data folder's database that goes round the engine.
import { join } from 'node:path';
import Database from 'better-sqlite3';

export function openDatabase(home: string) {
  return new Database(join(home, 'nightdesk.db'), { fileMustExist: true });
}

/** The first column of each row. */
export function query(home: string, sql: string) {
  const db = openDatabase(home);
  try {
    return db.prepare(sql).pluck().all();
  } finally {
    db.close();
  }
}

export function integrityOf(home: string) {
  return query(home, 'PRAGMA integrity_check').join('\n');
}
