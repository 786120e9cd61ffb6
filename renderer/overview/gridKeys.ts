import type { SessionKey } from '../app/route.ts';
import { addDays } from '../format/dates.ts';

/** Longer than any run of market holidays. */
const REACH = 14;

const MOVES: Record<string, { rows: number; days: number }> = {
  ArrowLeft: { rows: 0, days: -1 },
  ArrowRight: { rows: 0, days: 1 },
  ArrowUp: { rows: -1, days: 0 },
  ArrowDown: { rows: 1, days: 0 },
  PageUp: { rows: 0, days: -7 },
  PageDown: { rows: 0, days: 7 },
};

export function isMove(key: string): boolean {
  return key in MOVES;
}

/** The night that a key leads to, stepping over days and jobs that have no session there. */
export function move(
  from: SessionKey,
  key: string,
  jobs: string[],
  exists: (job: string, date: string) => boolean,
): SessionKey | undefined {
  const { rows = 0, days = 0 } = MOVES[key] ?? {};
  const row = jobs.indexOf(from.job);
  const candidates = rows < 0 ? jobs.slice(0, row).reverse() : rows > 0 ? jobs.slice(row + 1) : [from.job];
  const steps = Array.from({ length: REACH }, (_, step) => step);
  const offsets = days ? steps.map((step) => days + Math.sign(days) * step) : steps.flatMap((step) => [-step, step]);
  for (const job of candidates) {
    const session_date = offsets.map((offset) => addDays(from.session_date, offset)).find((date) => exists(job, date));
    if (session_date) return { job, session_date };
  }
  return undefined;
}
