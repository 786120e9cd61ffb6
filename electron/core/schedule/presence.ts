import type { Status } from '#shared/dashboard.ts';
import type { Reader, Writer } from '../db/transaction.ts';
import type { System } from '../process/system.ts';
import { isoOrNull, MINUTE } from '../time/units.ts';

const GONE_AFTER = 2 * MINUTE;

interface Presence {
  pid: number;
  seen_at: number;
}

export function reportPresence(tx: Writer, pid: number): void {
  tx.run('DELETE FROM schedulers WHERE abs(seen_at - ?) > ?', tx.now, GONE_AFTER);
  tx.run('INSERT OR REPLACE INTO schedulers VALUES (?, ?)', pid, tx.now);
}

export function schedulerPresence(db: Reader, system: System): Status['scheduler'] {
  const seen = db.all<Presence>('SELECT * FROM schedulers ORDER BY seen_at DESC');
  return {
    alive: seen.some(({ pid, seen_at }) => Math.abs(db.now - seen_at) <= GONE_AFTER && system.isAlive(pid)),
    last_seen: isoOrNull(seen[0]?.seen_at ?? null),
  };
}
