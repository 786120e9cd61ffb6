// Which session a row of a log belongs to, and when it was written.
import type { Job } from '#shared/job.ts';
import { UserError } from '../errors.ts';
import { type DateOrder, readStamp, type Stamp } from '../tables/dates.ts';
import { quote } from '../tables/table.ts';
import { DAY, HOUR } from '../time/units.ts';
import { dateAt, instantAt } from '../time/zones.ts';

/** What an evening's agent writes before this hour is the night before's. */
const SMALL_HOURS = 6 * HOUR;
const TIME_ALONE = /^\d{1,2}:\d\d/;

export interface Times {
  session_date: string;
  /** Null where the row has no time. */
  written_at: number | null;
  voided_at: number | null;
}

/** The cells are empty where the row has none. A time without a zone is in the job's. */
export function readTimes(job: Job, order: DateOrder, cells: Record<keyof Times, string>): Times {
  const stampOf = (cell: string): Stamp => {
    const stamp = readStamp(cell, order);
    if (stamp) return stamp;
    throw new UserError(cell ? `${quote(cell)} is not a date. Write it like 2027-01-04.` : 'It has no date.');
  };
  const dated = stampOf(cells.session_date || cells.written_at);
  const datedAt = momentOf(job, dated);
  const session_date =
    datedAt === null ? dated.date : dateAt(datedAt - (job.run_at >= '12' ? SMALL_HOURS : 0), job.timezone);
  const momentIn = (cell: string): number | null =>
    cell ? momentOf(job, stampOf(TIME_ALONE.test(cell) ? `${dated.date} ${cell}` : cell)) : null;
  return { session_date, written_at: momentIn(cells.written_at) ?? datedAt, voided_at: momentIn(cells.voided_at) };
}

/** Midnight on the dot is how programs write a date that has no time. */
function momentOf(job: Job, { date, time, at }: Stamp): number | null {
  if (time === '00:00:00' || (time === undefined && (at ?? 0) % DAY === 0)) return null;
  return at ?? instantAt(date, time as string, job.timezone);
}
