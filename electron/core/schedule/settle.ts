import { isStorageFailure } from '../db/faults.ts';
import { type Writer, withSavepoint } from '../db/transaction.ts';
import { messageOf } from '../errors.ts';
import { jobIds } from '../jobs/stored.ts';
import { raiseAlert } from '../ledger/alerts.ts';
import { openedSessions } from '../ledger/sessions.ts';
import { interruptOrphanedRuns } from '../runs/history.ts';
import { doubtOrphanedCommands } from '../steps/once.ts';
import { utcDate } from '../time/units.ts';
import { advance } from './advance.ts';
import { pingIfDue } from './pings.ts';
import { warnIfDue } from './warnings.ts';

/** Stores all that follows from the clock alone: openings, warnings, misses and pings. Doing it twice changes nothing. */
export function settle(tx: Writer): void {
  interruptOrphanedRuns(tx);
  doubtOrphanedCommands(tx);
  for (const id of jobIds(tx)) {
    try {
      withSavepoint(tx, () => settleJob(tx, id));
    } catch (error) {
      if (isStorageFailure(error)) throw error;
      // One broken job stops no other, and says so once a day.
      const about = utcDate(tx.now);
      raiseAlert(tx, {
        kind: 'blocked',
        job: id,
        session_date: null,
        about,
        title: `${id} cannot be scheduled`,
        message: messageOf(error),
      });
    }
  }
}

function settleJob(tx: Writer, id: string): void {
  const job = advance(tx, id);
  for (const session of openedSessions(tx, id)) warnIfDue(tx, job, session);
  pingIfDue(tx, job);
}
