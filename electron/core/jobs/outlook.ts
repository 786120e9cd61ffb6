import type { Job, JobOutlook } from '#shared/job.ts';
import { marketOf } from '../market/calendars/index.ts';
import type { Window } from '../schedule/windows.ts';
import { iso } from '../time/units.ts';

export const WINDOWS_SHOWN = 5;

export function outlookOf(job: Job, windows: Window[], now: number): JobOutlook {
  const market = marketOf(job);
  return {
    windows: windows.slice(0, WINDOWS_SHOWN).map(({ session_date, opens_at, deadline }) => {
      const decidesAt = Math.max(opens_at, now);
      return {
        session_date,
        opens_at: iso(opens_at),
        deadline: iso(deadline),
        newest_bar: market.lastClosedDay(decidesAt),
        trades_at: iso(market.opensAt(market.nextOpenDay(decidesAt))),
      };
    }),
  };
}
