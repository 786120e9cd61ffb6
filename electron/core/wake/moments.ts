import type { Reader } from '../db/transaction.ts';
import { fromEachJob, runsItself, type StoredJob } from '../jobs/stored.ts';
import { comingSessions, currentSession } from '../schedule/timeline.ts';
import type { Window } from '../schedule/windows.ts';
import { DAY, SECOND } from '../time/units.ts';

export const WEEK: number = 7 * DAY;
/** At least a week of any calendar, so a clock change is seen before it comes. */
const NIGHTS_AHEAD = 7;

/** Instants, soonest first. The system repeats each one weekly, so the schedule never runs out. */
export interface Moments {
  /** When an agent is due. These are worth waking the computer for. */
  openings: number[];
  /** Warnings and deadlines, so that a miss is recorded and told. */
  checks: number[];
}

export function comingMoments(db: Reader): Moments {
  const jobs = fromEachJob(db, (job) => [{ job, windows: windowsOf(db, job) }]);
  return {
    openings: inOrder(jobs.flatMap(({ job, windows }) => (runsItself(job) ? windows.map((w) => w.opens_at) : []))),
    checks: inOrder(jobs.flatMap(({ windows }) => windows.flatMap((w) => [w.warn_at, w.deadline]))),
  };
}

/** A window that has opened still ends recorded or missed, even if its job was paused or removed since. */
function windowsOf(db: Reader, job: StoredJob): Window[] {
  const current = currentSession(db, job);
  const coming = job.state === 'active' ? comingSessions(db, job, NIGHTS_AHEAD) : [];
  return current && current.deadline > db.now ? [current, ...coming] : coming;
}

function inOrder(instants: number[]): number[] {
  return instants.map((at) => Math.ceil(at / SECOND) * SECOND).sort((a, b) => a - b);
}

/** One entry for each distinct text, in an order that does not change as the week goes by. */
export function distinct(entries: string[], limit = entries.length): string[] {
  return [...new Set(entries)].slice(0, limit).sort();
}
