import { call, decodeText, messageOf, UserError } from '#core';
import type { Job, JobOutlook, JobRecord } from '#shared/job.ts';
import { chosenJob, type JobOption, withDesk } from '../desk.ts';
import { localTime, table } from '../format.ts';
import { readInput } from '../input.ts';
import { printResult } from '../output.ts';

type Options = JobOption & { json?: boolean };
type FieldOptions = Options &
  Partial<
    Record<
      'file' | 'symbol' | 'id' | 'calendar' | 'timezone' | 'runAt' | 'deadline' | 'prices' | 'agent' | 'model',
      string
    >
  >;
type Described = JobRecord & { outlook: JobOutlook };

export async function add(command: string[], options: FieldOptions): Promise<void> {
  if (!options.file && !options.symbol) throw new UserError('Name a symbol with --symbol, or a job file with --file.');
  const spec = withFlags(options.file ? await readJobFile(options.file) : {}, command, options);
  const added = await withDesk((desk) => call(desk, 'job.add', { spec }));
  printResult(options, flat(added), () => [`Added ${added.job.id}.`, ...outlookLines(added)]);
}

export async function edit(id: string, command: string[], options: FieldOptions): Promise<void> {
  const edited = await withDesk(async (desk) => {
    const base = options.file ? await readJobFile(options.file) : (await call(desk, 'job.get', { job: id })).job;
    return call(desk, 'job.edit', { job: id, spec: withFlags(base, command, options) });
  });
  const from = edited.outlook.applies_from;
  const when = from ? `The new schedule applies from the session of ${from}.` : 'The change applies at once.';
  printResult(options, flat(edited), () => [`Edited ${edited.job.id}. ${when}`, ...outlookLines(edited)]);
}

export async function list(options: Options & { all?: boolean }): Promise<void> {
  const jobs = await withDesk((desk) => call(desk, 'job.list', { archived: options.all }));
  const rows = jobs.map(({ job, state }) => [
    job.id,
    job.symbol,
    state,
    `${job.run_at}-${job.deadline} ${job.timezone}`,
    job.agent.kind,
    pricesOf(job),
  ]);
  printResult(options, jobs.map(flat), () =>
    jobs.length > 0
      ? table(['JOB', 'SYMBOL', 'STATE', 'WINDOW', 'AGENT', 'PRICES'], rows)
      : ['There are no jobs yet. Try: nightdesk job add --symbol SPY'],
  );
}

export async function show(id: string | undefined, options: Options): Promise<void> {
  const shown = await withDesk((desk) => call(desk, 'job.get', { job: id ?? chosenJob(options) }));
  printResult(options, flat(shown), () => [
    ...JSON.stringify(shown.job, null, 2).split('\n'),
    `State: ${shown.state}.`,
    ...outlookLines(shown),
  ]);
}

const STILL_OPEN = 'A window that has already opened still ends recorded or missed.';
export const pause = changeState('job.pause', 'Paused', STILL_OPEN);
export const resume = changeState('job.resume', 'Resumed', 'Its next session will open as usual.');
export const remove = changeState('job.remove', 'Removed', `Its history is kept. ${STILL_OPEN}`);

function changeState(operation: 'job.pause' | 'job.resume' | 'job.remove', done: string, remark: string): typeof show {
  return async (id, options) => {
    const changed = await withDesk((desk) => call(desk, operation, { job: id ?? chosenJob(options) }));
    printResult(options, flat(changed), () => [`${done} ${changed.job.id}. ${remark}`]);
  };
}

/** The job's own fields stand at the top, so that what `show --json` prints can be edited and read back. */
function flat({ job, ...about }: JobRecord): object {
  return { ...job, ...about };
}

async function readJobFile(path: string): Promise<Record<string, unknown>> {
  const text = decodeText(await readInput(path));
  try {
    const { state: _state, added_at: _added, outlook: _outlook, ...spec } = JSON.parse(text);
    return spec;
  } catch (cause) {
    throw new UserError(`${path} is not a JSON object (${messageOf(cause)}). Mend it and try again.`, { cause });
  }
}

function withFlags(base: Record<string, unknown>, command: string[], options: FieldOptions): Record<string, unknown> {
  const { symbol, id, calendar, timezone, runAt: run_at, deadline, prices: source, agent: kind, model } = options;
  const named = kind === undefined ? (base.agent as object | undefined) : { kind };
  const agent =
    command.length > 0 ? { kind: 'command', argv: command } : model === undefined ? named : { ...named, model };
  const prices =
    source && (['yahoo', 'sample', 'none'].includes(source) ? { kind: source } : { kind: 'csv', path: source });
  const flags = Object.entries({ symbol, id, calendar, timezone, run_at, deadline, prices, agent });
  return { ...base, ...Object.fromEntries(flags.filter(([, value]) => value !== undefined)) };
}

function pricesOf({ prices }: Job): string {
  return prices.kind === 'sample' ? 'sample (simulated)' : prices.kind;
}

function outlookLines({ job, outlook }: Described): string[] {
  const [next] = outlook.windows;
  if (!next) return [];
  return [
    `Next window:  ${localTime(next.opens_at)} to ${localTime(next.deadline)}, for the session of ${next.session_date}`,
    `Newest bar:   ${job.prices.kind === 'none' ? 'none; the agent brings its own prices' : `${next.newest_bar}, from ${pricesOf(job)}`}`,
    `Trades at:    the open on ${localTime(next.trades_at)}`,
  ];
}
