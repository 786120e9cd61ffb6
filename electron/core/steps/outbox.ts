// Which step goes next. Lanes are independent, so one stuck destination delays nothing else.
import { type Reader, read, transact, type Writer } from '../db/transaction.ts';
import type { Desk } from '../desk.ts';
import { findClaim, freeIfAbandoned, takeClaim } from '../process/claims.ts';
import { DAY } from '../time/units.ts';
import { compensate } from './compensate.ts';
import { deliver } from './deliver.ts';
import type { Destinations } from './destination.ts';
import { claimKeyOf, endStep, isOutstanding, OUTSTANDING, type StepRow, stepsInLane } from './stored.ts';
import { expiryOf } from './terms.ts';

const EXPIRED = 'It was still unsent when its decision took effect, so it will not be sent.';

export function busyLanes(db: Reader, job?: string): string[] {
  const rows = db.all<{ lane: string }>(
    `SELECT DISTINCT lane FROM steps WHERE ${OUTSTANDING} AND role != 'once' AND job = coalesce(?, job)`,
    job ?? null,
  );
  return rows.map((row) => row.lane);
}

/** When there will next be something to do in a lane; infinity if it is waiting on another process or on the user. */
export function laneDueAt(db: Reader, destinations: Destinations, lane: string): number {
  const steps = stepsInLane(db, lane);
  const head = headOf(db, steps);
  const expiries = steps
    .filter((step) => step === head || isIdle(db, step))
    .map((step) => expiryOf(destinations, step));
  return Math.min(head ? dueAt(db, head) : Number.POSITIVE_INFINITY, ...expiries);
}

/** Sends a lane's steps in order, for as long as the next one is due. */
export async function deliverLane(desk: Desk, lane: string): Promise<void> {
  const destinations = await desk.adapters.destinations();
  for (const step of read(desk, (db) => stepsInLane(db, lane)).filter(isOutstanding)) {
    await freeIfAbandoned(desk, claimKeyOf(step.key));
  }
  while (!desk.stopping.aborted) {
    const next = await transact(desk, (tx) => {
      expireUnsent(tx, destinations, lane);
      const step = headOf(tx, stepsInLane(tx, lane));
      const due = step && Math.min(dueAt(tx, step), expiryOf(destinations, step)) <= tx.now;
      const claim = due && takeClaim(tx, desk, claimKeyOf(step.key));
      return claim && { step, claim };
    });
    if (!next) return;
    await deliver(desk, destinations, next.step, next.claim);
  }
}

/** Sends what is due for one job, without sitting out a backoff. */
export async function deliverJob(desk: Desk, job: string): Promise<void> {
  await Promise.all(read(desk, (db) => busyLanes(db, job)).map((lane) => deliverLane(desk, lane)));
}

/** The step whose turn it is, unless a process has it already. A required action in doubt holds up those after it. */
function headOf(db: Reader, steps: StepRow[]): StepRow | undefined {
  const head = steps.find(isOutstanding);
  if (!head || findClaim(db, claimKeyOf(head.key))) return undefined;
  const heldUp =
    head.role === 'action' &&
    steps.some(({ id, required, status }) => id < head.id && required && status === 'unknown');
  return heldUp ? undefined : head;
}

function dueAt(db: Reader, step: StepRow): number {
  // No pause is as long as a day, so the clock must have been ahead when this one was set.
  return step.status === 'sending' || step.next_try_at > db.now + DAY ? db.now : step.next_try_at;
}

/** Surely unsent, and not in anyone's hands. */
function isIdle(db: Reader, step: StepRow): boolean {
  return step.status === 'pending' && !step.doubtful && !findClaim(db, claimKeyOf(step.key));
}

function expireUnsent(tx: Writer, destinations: Destinations, lane: string): void {
  const expired = stepsInLane(tx, lane).filter((step) => isIdle(tx, step) && expiryOf(destinations, step) <= tx.now);
  for (const step of expired) endStep(tx, step, 'expired', EXPIRED);
  if (expired.length > 0) compensate(tx, destinations, lane);
}
