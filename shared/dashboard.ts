// Summaries of the record, shaped for the window, the tray and `nightdesk status`.
import * as z from 'zod';
import { jobRecord } from './job.ts';
import { date, instant } from './names.ts';
import { alert, decision, foldedEvent, run, session, step } from './record.ts';

/** A session with just enough beside it to draw one cell of the grid. */
export const night = session.extend({
  choice: decision.shape.decision.nullable(),
  voided: z.boolean(),
  skips: z.number(),
  running: z.boolean(),
  /** Open, and either a run has failed or the deadline is near. */
  at_risk: z.boolean(),
});

export const status = z.object({
  now: instant,
  /** The worst thing not yet acknowledged. */
  level: z.enum(['idle', 'ok', 'warning', 'problem']),
  verdict: z.string(),
  scheduler: z.object({ alive: z.boolean(), last_seen: instant.nullable() }),
  /** The system's scheduler starts each night, so none of ours need be running in between. */
  system_schedule: z.boolean(),
  next_deadline: session.nullable(),
  /** The newest 50 that are not acknowledged. */
  alerts: z.array(alert),
  alert_count: z.number(),
  /** Jobs in trouble first. A removed job stays until its open window has ended. */
  jobs: z.array(
    z.object({
      id: z.string(),
      symbol: z.string(),
      state: jobRecord.shape.state,
      agent: z.string(),
      simulated_prices: z.boolean(),
      timezone: z.string(),
      run_at: z.string(),
      deadline: z.string(),
      current: night.nullable(),
      next: session.nullable(),
    }),
  ),
});

export const grid = z.object({
  /** The first and last session dates of any job; null with no jobs. */
  span: z.object({ from: date, to: date }).nullable(),
  nights: z.array(night),
  counts: z.object({ recorded: z.number(), skipped: z.number(), missed: z.number() }),
});

export const sessionDetail = z.object({
  session: night,
  job: jobRecord,
  decision: decision.nullable(),
  runs: z.array(run),
  /** Oldest first. Repeats of one payload are folded; past 50 wordings, the rest fold into one line. */
  events: z.array(foldedEvent),
  steps: z.array(step),
  next_try_at: instant.nullable(),
  /** What Re-run would do if pressed now; null where there is nothing to run. */
  rerun: z
    .object({ outcome: z.enum(['runs', 'duplicate', 'in_progress', 'late', 'not_open']), message: z.string() })
    .nullable(),
});

export const check = z.object({
  job: z.string().nullable(),
  name: z.string(),
  ok: z.boolean(),
  message: z.string(),
  fix: z.string().optional(),
});

export type Night = z.output<typeof night>;
export type Status = z.output<typeof status>;
export type Grid = z.output<typeof grid>;
export type SessionDetail = z.output<typeof sessionDetail>;
export type Check = z.output<typeof check>;
