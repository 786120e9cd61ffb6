import { read } from '../db/transaction.ts';
import type { Desk } from '../desk.ts';
import { agenda } from '../schedule/agenda.ts';
import { startScheduler } from '../schedule/scheduler.ts';
import { HOUR, MINUTE, SECOND } from '../time/units.ts';

/**
 * A tick that sits out its backoffs. The system starts one at each opening, when a computer that has just woken
 * often has no network yet, and starts no other until the warning.
 */
export async function tickAndRetry(desk: Desk): Promise<void> {
  const destinations = await desk.adapters.destinations();
  // The system's timer may ring a little early, hence the minute for what is not a retry.
  const moreToCome = (): boolean =>
    read(desk, (db) => agenda(db, desk, destinations).some(({ at, work }) => at < db.now + (work ? HOUR : MINUTE)));
  const scheduler = startScheduler(desk);
  try {
    await scheduler.idle();
    while (!desk.stopping.aborted && moreToCome()) {
      await desk.clock.sleep(SECOND, desk.stopping);
      await scheduler.idle();
    }
  } finally {
    await scheduler.stop();
  }
}
