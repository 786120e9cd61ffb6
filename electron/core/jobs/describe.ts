import type { Job } from '#shared/job.ts';
import type { Output } from '#shared/operations.ts';
import { type Reader, read } from '../db/transaction.ts';
import type { Desk } from '../desk.ts';
import { UserError } from '../errors.ts';
import { statusOf } from '../ledger/sessions.ts';
import { marketView } from '../market/view.ts';
import { firstUnderNewSchedule, scheduleDiffers } from '../schedule/reschedule.ts';
import { comingSessions, currentSession } from '../schedule/timeline.ts';
import { type Window, windowsFrom } from '../schedule/windows.ts';
import { type Problem, readDraft, requireSound } from './draft.ts';
import { outlookOf, WINDOWS_SHOWN } from './outlook.ts';
import { findJob, lookUpJob, type StoredJob, toJobRecord } from './stored.ts';

export function describeJob(db: Reader, job: StoredJob): Output<'job.get'> {
  return { ...toJobRecord(job), outlook: outlookOf(job.spec, windowsAhead(db, job), db.now) };
}

/** The window that is open now, if one is, and those to come. */
function windowsAhead(db: Reader, job: StoredJob): Window[] {
  const current = currentSession(db, job);
  const open = current && statusOf(db, job, current) === 'open' ? [current] : [];
  return [...open, ...comingSessions(db, job, WINDOWS_SHOWN)];
}

export function describeDraft(db: Reader, spec: unknown, editing: string | undefined): Output<'job.draft'> {
  const stored = editing === undefined ? undefined : findJob(db, editing);
  const { job, problems } = readDraft(spec, stored?.spec);
  if (!job) return { job, problems, outlook: null };
  const applies_from =
    stored && scheduleDiffers(stored.spec, job) ? firstUnderNewSchedule(db, job).session_date : undefined;

  const kept = stored
    ? windowsAhead(db, stored).filter(({ session_date }) => !applies_from || session_date < applies_from)
    : [];
  const windows = [...kept];
  for (const window of windowsFrom(job, db.now)) {
    if (windows.length >= WINDOWS_SHOWN) break;
    if (window.session_date >= (applies_from ?? '') && window.session_date > (kept.at(-1)?.session_date ?? ''))
      windows.push(window);
  }
  return {
    job,
    problems: [...problems, ...clashesWithRecord(db, job, stored !== undefined)],
    outlook: { ...outlookOf(job, windows, db.now), applies_from },
  };
}

/** One id names one instrument for good, or its score would mix two. */
export function clashesWithRecord(db: Reader, job: Job, editing: boolean): Problem[] {
  const stored = lookUpJob(db, job.id);
  if (!stored) return [];
  if (!editing && stored.state !== 'archived') {
    return [{ field: 'id', message: `"${job.id}" is taken; choose another id, or edit that job` }];
  }
  if (stored.spec.symbol !== job.symbol && db.get('SELECT 1 FROM decisions WHERE job = ?', job.id)) {
    return [
      {
        field: 'symbol',
        message: `job "${job.id}" has decisions on ${stored.spec.symbol}; add ${job.symbol} under a new id`,
      },
    ];
  }
  return [];
}

/** A draft if one is given, or else the stored job. */
export function jobOrDraft(desk: Desk, input: { job?: string; spec?: unknown }): Job {
  return input.spec === undefined
    ? read(desk, (db) => findJob(db, input.job).spec)
    : requireSound(readDraft(input.spec));
}

export async function pricesAsRead(desk: Desk, job: Job): Promise<Output<'job.prices'>> {
  const now = desk.clock.now();
  const prices = await desk.adapters.prices(job, now, desk.stopping);
  if (prices.failure) throw new UserError(prices.failure.message);
  const { bars, stale, warnings } = marketView(job, prices, now);
  return { bars, stale, warnings };
}
