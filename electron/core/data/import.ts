// An old decision log, kept apart from the live record: it fires no action and erases no miss.
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { OfferedDecision } from '#shared/decision.ts';
import type { Job } from '#shared/job.ts';
import type { ParsedInput } from '#shared/operations.ts';
import type { ImportReport } from '#shared/score.ts';
import { type Reader, read, transact, type Writer } from '../db/transaction.ts';
import type { Desk } from '../desk.ts';
import { UserError } from '../errors.ts';
import { findJob } from '../jobs/stored.ts';
import { logEvent } from '../ledger/events.ts';
import { readOffer } from '../ledger/offer.ts';
import { storedSession } from '../ledger/sessions.ts';
import { marketOf } from '../market/calendars/index.ts';
import { windowOn } from '../schedule/windows.ts';
import { type DateOrder, settleDateOrder } from '../tables/dates.ts';
import { readNumber } from '../tables/numbers.ts';
import { clip } from '../text.ts';
import { type Named, namingOf, textOf } from './import-fields.ts';
import { type LogRow, readLog } from './import-files.ts';
import { readTimes, type Times } from './import-times.ts';

const ROWS_A_TURN = 100;

type Row = LogRow & { named?: Named };
type LeftOut = ImportReport['left_out'][number];
type Candidate = Times & OfferedDecision & { where: string; model: string | null };

export async function importLog(desk: Desk, request: ParsedInput<'data.import'>): Promise<ImportReport> {
  const job = read(desk, (db) => findJob(db, request.job)).spec;
  const { names, sort } = namingOf(request.fields);
  const log = await readLog(request.path, { names, encoding: request.encoding });
  const rows = await unhurried(log, (row): Row => ({ ...row, named: row.fields && sort(row.fields) }));
  refuseUnlessDecisions(rows, request.path);

  const order = request.date_order ?? settleDateOrder(rows.flatMap((row) => Object.values(timeCells(row))));
  const strangerIn = strangerFinder(job, rows);
  const verdicts = await unhurried(rows, (row) => strangerIn(row) ?? readRow(desk, job, row, order));

  const dry_run = request.dry_run ?? false;
  const outcomes = dry_run
    ? read(desk, (db) => admit(db, job, verdicts))
    : await transact(desk, (tx) => store(tx, job, admit(tx, job, verdicts)));
  const left_out = outcomes.filter(isLeftOut).map((row) => ({ ...row, why: desk.secrets.redact(row.why) }));
  return { dry_run, rows: rows.length, imported: rows.length - left_out.length, left_out };
}

function isLeftOut(verdict: Candidate | LeftOut): verdict is LeftOut {
  return 'why' in verdict;
}

/** Like `map`, but lets other work have its turn. */
async function unhurried<Item, Result>(items: Item[], convert: (item: Item) => Result): Promise<Result[]> {
  const results: Result[] = [];
  for (const item of items) if (results.push(convert(item)) % ROWS_A_TURN === 0) await nextTurn();
  return results;
}

function refuseUnlessDecisions(rows: Row[], path: string): void {
  const example = rows.find(({ fields }) => fields)?.fields;
  if (!example || rows.some(({ named }) => named?.decision !== undefined)) return;
  const found = clip(Object.keys(example).join(', '), 200);
  throw new UserError(`No row of ${path} has a decision. Its fields are: ${found}. Map decision to one of them.`);
}

function timeCells({ named, filedUnder }: Row): Record<keyof Times, string> {
  return {
    session_date: textOf(named?.session_date ?? filedUnder),
    written_at: textOf(named?.written_at),
    voided_at: textOf(named?.voided_at),
  };
}

/** A log of several jobs or symbols gives up only this one's rows. A log of one may call it anything. */
function strangerFinder(job: Job, rows: Row[]): (row: Row) => LeftOut | undefined {
  const nameIn = (row: Row, field: 'job' | 'symbol'): string => textOf(row.named?.[field]).toUpperCase();
  const ours = { job: job.id.toUpperCase(), symbol: job.symbol.toUpperCase() };
  const mixed = (['job', 'symbol'] as const).filter(
    (field) => new Set(rows.map((row) => nameIn(row, field)).filter(Boolean)).size > 1,
  );
  return (row) => {
    const field = mixed.find((each) => nameIn(row, each) && nameIn(row, each) !== ours[each]);
    return (
      field && {
        where: row.where,
        session_date: null,
        why: `It is for another ${field}, ${clip(textOf(row.named?.[field]), 40)}.`,
      }
    );
  };
}

function readRow(desk: Desk, job: Job, row: Row, order: DateOrder): Candidate | LeftOut {
  const { where, named } = row;
  if (!named) return { where, session_date: null, why: row.problem as string };
  let times: Times;
  try {
    times = readTimes(job, order, timeCells(row));
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { where, session_date: null, why: error.message };
  }
  const { session_date } = times;
  const { decision, reason, extra } = named;
  const written = textOf(named.confidence);
  const confidence = readNumber(written, '.') ?? readNumber(written, ',') ?? named.confidence;
  const offer = readOffer({ ...extra, session_date, decision, reason, confidence }, undefined, desk.secrets);
  if (!offer.decision) return { where, session_date, why: offer.problem };
  return { ...times, ...offer.decision, where, model: clip(desk.secrets.redact(textOf(named.model)), 200) || null };
}

/** The first row of a date wins. One without a time counts from its deadline. */
function admit(db: Reader, job: Job, verdicts: (Candidate | LeftOut)[]): (Candidate | LeftOut)[] {
  const { isTradingDay } = marketOf(job);
  const winners = new Map<string, string>();
  const holds = (table: string, date: string): boolean =>
    Boolean(db.get(`SELECT 1 FROM ${table} WHERE job = ? AND session_date = ?`, job.id, date));

  return verdicts.map((row) => {
    if (isLeftOut(row)) return row;
    const { where, session_date } = row;
    const leftOut = (why: string): LeftOut => ({ where, session_date, why });
    if (winners.has(session_date)) return leftOut(`An earlier row has this date: ${winners.get(session_date)}.`);
    if (!isTradingDay(session_date)) return leftOut('The market was closed that day.');
    const { deadline } = storedSession(db, job.id, session_date) ?? windowOn(job, session_date);
    if (Math.max(deadline, row.written_at ?? 0) > db.now) return leftOut('It is not in the past.');
    if (holds('decisions', session_date)) return leftOut('That date has a live decision.');
    if (holds('imports', session_date)) return leftOut('That date has been imported already.');
    winners.set(session_date, where);
    return { ...row, written_at: row.written_at ?? deadline };
  });
}

function store(tx: Writer, job: Job, outcomes: (Candidate | LeftOut)[]): (Candidate | LeftOut)[] {
  const admitted = outcomes.filter((row): row is Candidate => !isLeftOut(row));
  for (const row of admitted) {
    tx.run(
      'INSERT INTO imports VALUES (@job, @session_date, @decision, @confidence, @written_at, @voided_at, @model, @reason, @extra)',
      { ...row, job: job.id, extra: row.extra ? JSON.stringify(row.extra) : null },
    );
  }
  const message = `Imported ${admitted.length} of ${outcomes.length} rows of an old log. They are scored apart.`;
  if (admitted.length > 0) logEvent(tx, { kind: 'imported', job: job.id, message });
  return outcomes;
}
