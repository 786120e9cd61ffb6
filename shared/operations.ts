// The one table of operations that IPC, the CLI and MCP all serve.
import * as z from 'zod';
import { bar, context } from './context.ts';
import { check, grid, sessionDetail, status } from './dashboard.ts';
import { jobOutlook, jobRecord } from './job.ts';
import { date, secretName } from './names.ts';
import { decision, event, eventKind, foldedEvent, session, step, transcript } from './record.ts';
import { preview, reply } from './reply.ts';
import { importReport, replay, score, scoreCharts } from './score.ts';

export interface Operation<Input extends z.ZodType = z.ZodType, Output extends z.ZodType = z.ZodType> {
  access: 'read' | 'write';
  input: Input;
  output: Output;
}

function operation(access: Operation['access']) {
  return <Shape extends z.ZodRawShape, Output extends z.ZodType>(
    input: Shape,
    output: Output,
  ): Operation<z.ZodObject<Shape, z.core.$strict>, Output> => ({ access, input: z.strictObject(input), output });
}
export const read = operation('read');
export const write = operation('write');

const job = z.string().optional().describe('The id of a job. May be left out when there is only one.');
/** A job as the user wrote it. The core checks it, so that each problem can name its field. */
const spec = z.unknown();
const range = { job, from: date.optional(), to: date.optional() };
const jobAndOutlook = jobRecord.extend({ outlook: jobOutlook });
const nothing = z.void();
const scoreOf = { job, record: z.string().default('live') };
const replayOf = { job, from: date, to: date };
const table = z.enum(['sessions', 'decisions', 'events', 'steps']);

export const operations = {
  'job.list': read({ archived: z.boolean().optional() }, z.array(jobRecord)),
  'job.get': read({ job }, jobAndOutlook),
  /** What a draft would become, without storing it. `editing` names the job it would replace. */
  'job.draft': read(
    { spec, editing: z.string().optional() },
    z.object({
      problems: z.array(z.object({ field: z.string(), message: z.string() })),
      job: jobRecord.shape.job.nullable(),
      outlook: jobOutlook.nullable(),
    }),
  ),
  'job.add': write({ spec }, jobAndOutlook),
  'job.edit': write({ job, spec }, jobAndOutlook),
  'job.pause': write({ job }, jobRecord),
  'job.resume': write({ job }, jobRecord),
  'job.remove': write({ job }, jobRecord),
  /** The newest bars of a draft, as its agent would see them. */
  'job.prices': read({ spec }, z.object({ bars: z.array(bar), stale: z.boolean(), warnings: z.array(z.string()) })),

  'context.get': read({ job }, context),
  'decision.write': write({ job, decision: z.unknown(), model: z.string().optional() }, reply),
  'decision.void': write(
    { job, session_date: date, reason: z.string().max(2000).optional() },
    z.object({ decision, message: z.string(), effects: z.array(z.string()) }),
  ),

  /** Resolves when the run has ended. Without a date, the current session. */
  'run.start': write({ job, session_date: date.optional(), force: z.boolean().optional() }, reply),
  /** Asks a job's agent, or a draft's, and stores nothing. */
  'run.preview': read({ job, spec: spec.optional() }, preview),
  /** What the agent of a preview under way has printed so far. */
  'run.previewOutput': read({ job: z.string() }, z.string().nullable()),
  /** Stops the job's run or preview. */
  'run.cancel': write({ job: z.string() }, z.object({ cancelled: z.boolean() })),
  'run.transcript': read({ id: z.int() }, transcript),

  'status.get': read({}, status),
  'grid.get': read({ from: date, to: date }, grid),
  'session.get': read({ job, session_date: date }, sessionDetail),
  /** Newest first. A page may be short or empty; go on from `next` until that is null. */
  'activity.page': read(
    {
      ...range,
      kinds: z.array(eventKind).optional(),
      search: z.string().max(200).optional(),
      before: z.int().optional(),
    },
    z.object({ events: z.array(foldedEvent), next: z.number().nullable() }),
  ),
  'session.list': read(range, z.array(session)),
  /** The live ones, or else those that were imported. */
  'decision.list': read({ ...range, imported: z.boolean().optional() }, z.array(decision)),
  'event.list': read(range, z.array(event)),
  'step.list': read(range, z.array(step)),
  'step.resolve': write({ key: z.string(), as: z.enum(['done', 'retry']) }, step),
  /** Without ids, all of them. */
  'alert.acknowledge': write({ ids: z.array(z.int()).optional() }, z.object({ acknowledged: z.number() })),

  'score.get': read(scoreOf, score),
  'score.charts': read(scoreOf, scoreCharts),
  'replay.estimate': read(replayOf, z.object({ calls: z.number(), paid: z.boolean() })),
  /** Resolves when the replay is done or stopped. Starting an unfinished one again resumes it. */
  'replay.start': write({ ...replayOf, accept_paid_calls: z.boolean().optional() }, replay),
  'replay.cancel': write({ id: z.string() }, nothing),
  'replay.list': read({ job }, z.array(replay)),

  'data.import': write(
    {
      job,
      path: z.string(),
      dry_run: z.boolean().optional(),
      /** What the log calls each field, such as `{ decision: 'action' }`. */
      fields: z.record(z.string(), z.string()).optional(),
      encoding: z.string().optional(),
      date_order: z.enum(['dmy', 'mdy', 'ymd']).optional(),
    },
    importReport,
  ),
  'data.export': read(
    { ...range, table, format: z.enum(['csv', 'json']), path: z.string() },
    z.object({ rows: z.number() }),
  ),
  'data.backup': read({ path: z.string().optional() }, z.object({ path: z.string() })),

  /** Names only: no operation returns a secret's value. Without `names`, all that are stored or needed. */
  'secret.list': read(
    { names: z.array(secretName).max(200).optional() },
    z.array(
      z.object({ name: z.string(), from: z.enum(['environment', 'keychain', 'missing']), jobs: z.array(z.string()) }),
    ),
  ),
  'secret.set': write(
    {
      name: secretName,
      value: z.string().trim().min(1, 'is empty, so nothing was changed').max(2500, 'may be at most 2,500 characters'),
    },
    nothing,
  ),
  'secret.remove': write({ name: secretName }, nothing),
  /** With a job or a draft, checks that alone; otherwise every job, the scheduler and the database. */
  'doctor.run': read({ job, spec: spec.optional() }, z.array(check)),
} satisfies Record<string, Operation>;

export type OperationName = keyof typeof operations;
export type Input<Name extends OperationName> = z.input<(typeof operations)[Name]['input']>;
export type ParsedInput<Name extends OperationName> = z.output<(typeof operations)[Name]['input']>;
export type Output<Name extends OperationName> = z.output<(typeof operations)[Name]['output']>;
export type Table = z.output<typeof table>;
