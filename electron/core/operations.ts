// Binds each operation in the shared table to the code that does it.
import * as z from 'zod';
import {
  type Input,
  type Operation,
  type OperationName,
  type Output,
  operations,
  type ParsedInput,
} from '#shared/operations.ts';
import { readContext } from './context/live.ts';
import { backUp } from './data/backup.ts';
import { rowsOf } from './data/tables.ts';
import { read, transact } from './db/transaction.ts';
import type { Desk } from './desk.ts';
import { checkEverything, checkJob } from './doctor.ts';
import { UserError } from './errors.ts';
import { describeDraft, describeJob, jobOrDraft, pricesAsRead } from './jobs/describe.ts';
import { addJob, editJob, setJobState } from './jobs/manage.ts';
import { findJob, fromEachJob, toJobRecord } from './jobs/stored.ts';
import { acknowledgeAlerts } from './ledger/alerts.ts';
import { writeDecision } from './ledger/write.ts';
import { cancelReplay, replaysOf } from './replay/stored.ts';
import { transcriptOf } from './runs/history.ts';
import { preview } from './runs/preview.ts';
import { cancelRun, startRun } from './runs/run.ts';
import { listSecrets, removeSecret, setSecret } from './secrets/manage.ts';
import { resolveStep, voidDecision } from './steps/by-hand.ts';
import { activityPage } from './views/activity.ts';
import { gridBetween } from './views/nights.ts';
import { sessionDetail } from './views/session.ts';
import { statusNow } from './views/status.ts';
import { keepSystemScheduleInStep } from './wake/schedule.ts';

type Handlers = {
  [Name in OperationName]: (desk: Desk, input: ParsedInput<Name>) => Output<Name> | Promise<Output<Name>>;
};

const handlers: Handlers = {
  'job.list': (desk, { archived }) =>
    read(desk, (db) => fromEachJob(db, (job) => (archived || job.state !== 'archived' ? [toJobRecord(job)] : []))),
  'job.get': (desk, { job }) => read(desk, (db) => describeJob(db, findJob(db, job))),
  'job.draft': (desk, { spec, editing }) => read(desk, (db) => describeDraft(db, spec, editing)),
  'job.add': (desk, { spec }) => rescheduling(desk, addJob(desk, spec)),
  'job.edit': (desk, { job, spec }) => rescheduling(desk, editJob(desk, job, spec)),
  'job.pause': (desk, { job }) => rescheduling(desk, setJobState(desk, job, 'paused')),
  'job.resume': (desk, { job }) => rescheduling(desk, setJobState(desk, job, 'active')),
  'job.remove': (desk, { job }) => rescheduling(desk, setJobState(desk, job, 'archived')),
  'job.prices': (desk, input) => pricesAsRead(desk, jobOrDraft(desk, input)),

  'context.get': (desk, { job }) => readContext(desk, job),
  'decision.write': writeDecision,
  'decision.void': (desk, { job, session_date, reason }) => voidDecision(desk, job, session_date, reason),

  'run.start': startRun,
  'run.preview': (desk, input) => preview(desk, jobOrDraft(desk, input)),
  'run.previewOutput': (desk, { job }) => desk.previews.get(job)?.output() ?? null,
  'run.cancel': async (desk, { job }) => ({ cancelled: await cancelRun(desk, job) }),
  'run.transcript': (desk, { id }) => read(desk, (db) => transcriptOf(db, id)),

  'status.get': (desk) => read(desk, (db) => statusNow(db, desk)),
  'grid.get': (desk, { from, to }) => read(desk, (db) => gridBetween(db, from, to)),
  'session.get': (desk, { job, session_date }) => read(desk, (db) => sessionDetail(db, job, session_date)),
  'activity.page': (desk, filter) => read(desk, (db) => activityPage(db, filter)),
  'session.list': (desk, range) => rowsOf(desk, 'sessions', range),
  'decision.list': (desk, range) => rowsOf(desk, 'decisions', range),
  'event.list': (desk, range) => rowsOf(desk, 'events', range),
  'step.list': (desk, range) => rowsOf(desk, 'steps', range),
  'step.resolve': (desk, { key, as }) => resolveStep(desk, key, as),
  'alert.acknowledge': (desk, { ids }) => transact(desk, (tx) => ({ acknowledged: acknowledgeAlerts(tx, ids) })),

  'score.get': async (desk, input) => (await import('./score/scorecard.ts')).scoreOf(desk, input),
  'score.charts': async (desk, input) => (await import('./score/scorecard.ts')).chartsOf(desk, input),
  'replay.estimate': async (desk, input) => (await import('./replay/start.ts')).estimateReplay(desk, input),
  'replay.start': async (desk, input) => (await import('./replay/start.ts')).startReplay(desk, input),
  'replay.cancel': (desk, { id }) => transact(desk, (tx) => cancelReplay(tx, id)),
  'replay.list': (desk, { job }) => read(desk, (db) => replaysOf(desk, db, findJob(db, job).id)),

  'data.import': async (desk, input) => (await import('./data/import.ts')).importLog(desk, input),
  'data.export': async (desk, input) => ({ rows: await (await import('./data/export.ts')).exportTable(desk, input) }),
  'data.backup': async (desk, { path }) => ({ path: await backUp(desk, path) }),

  'secret.list': listSecrets,
  'secret.set': (desk, { name, value }) => setSecret(desk, name, value),
  'secret.remove': (_desk, { name }) => removeSecret(name),
  'doctor.run': (desk, input) =>
    input.job === undefined && input.spec === undefined
      ? checkEverything(desk)
      : checkJob(desk, jobOrDraft(desk, input)),
};

/** The system's scheduler, where it is used, follows each change to a job. */
async function rescheduling<Result>(desk: Desk, change: Promise<Result>): Promise<Result> {
  const result = await change;
  await keepSystemScheduleInStep(desk);
  return result;
}

/** The input is checked whatever its type claims, since it comes from a window, a shell or an agent. */
export async function call<Name extends OperationName>(
  desk: Desk,
  name: Name,
  input: Input<Name>,
): Promise<Output<Name>> {
  return handlers[name](desk, parseInput(name, input));
}

export function parseInput<Name extends OperationName>(name: Name, input: Input<Name>): ParsedInput<Name> {
  return inputFor(operations[name], input) as ParsedInput<Name>;
}

export function inputFor(operation: Operation, input: unknown): unknown {
  const parsed = operation.input.safeParse(input ?? {});
  if (parsed.success) return parsed.data;
  throw new UserError(
    parsed.error.issues.map(({ path, message }) => `${z.core.toDotPath(path) || 'input'}: ${message}`).join('\n'),
  );
}
