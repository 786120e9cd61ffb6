// The four lists of the record, oldest first. They come a page at a time, so a million rows need little memory.
import type { Table } from '#shared/operations.ts';
import type { Decision, Event, Session, Step } from '#shared/record.ts';
import { type Reader, read } from '../db/transaction.ts';
import type { Desk } from '../desk.ts';
import { chosenJobs, findJob } from '../jobs/stored.ts';
import { type DecisionRow, SELECT_DECISIONS, toDecision } from '../ledger/decisions.ts';
import { EVENT_IN_RANGE, type EventRow, toEvent } from '../ledger/events.ts';
import { comingSessions, openedUnplanned, storedSessionsSoFar, toSession } from '../schedule/timeline.ts';
import { type StepRow, toStep } from '../steps/stored.ts';
import { addDays } from '../time/units.ts';

export interface Range {
  job?: string;
  from?: string;
  to?: string;
}

export interface Rows {
  sessions: Session;
  decisions: Decision;
  events: Event;
  steps: Step;
}

const ROWS_A_PAGE = 2000;
const LAST_DATE = '9999-12-31';

const PAGES: { [Name in Table]: (desk: Desk, range: Range) => Iterable<Rows[Name][]> } = {
  sessions: sessionPages,
  decisions: decisionPages,
  events: (desk, range) => pagesById<EventRow, Event>(desk, range, 'events', EVENT_IN_RANGE, toEvent),
  steps: (desk, range) => pagesById<StepRow, Step>(desk, range, 'steps', STEP_IN_RANGE, toStep),
};

export function pagesOf<Name extends Table>(desk: Desk, table: Name, range: Range): Iterable<Rows[Name][]> {
  const job = range.job === undefined ? undefined : read(desk, (db) => findJob(db, range.job).id);
  return PAGES[table](desk, { ...range, job });
}

export function rowsOf<Name extends Table>(desk: Desk, table: Name, range: Range): Rows[Name][] {
  return [...pagesOf(desk, table, range)].flat();
}

const STEP_IN_RANGE =
  '(@job IS NULL OR job = @job) AND (@from IS NULL OR session_date >= @from) AND (@to IS NULL OR session_date <= @to)';

function* pagesById<Row, Item>(
  desk: Desk,
  range: Range,
  table: string,
  filter: string,
  convert: (row: Row) => Item,
): Generator<Item[]> {
  const params = { job: range.job ?? null, from: range.from ?? null, to: range.to ?? null };
  const last = read(desk, (db) => db.get<{ id: number | null }>(`SELECT max(id) AS id FROM ${table}`)?.id ?? 0);
  const sql = `SELECT * FROM ${table} WHERE id > @after AND id <= @after + ${ROWS_A_PAGE} AND ${filter} ORDER BY id`;
  for (let after = 0; after < last; after += ROWS_A_PAGE) {
    yield read(desk, (db) => db.all<Row>(sql, { ...params, after })).map(convert);
  }
}

/** The sessions that have opened, and each job's next. */
function* sessionPages(desk: Desk, range: Range): Generator<Session[]> {
  const [jobs, unstored] = read(desk, (db) => {
    const chosen = chosenJobs(db, range.job);
    const beyond = chosen.flatMap((job) => {
      const next = comingSessions(db, job, 1).filter(({ stage }) => stage !== 'closed');
      return [...openedUnplanned(db, job), ...next].map((row) => toSession(db, job, row));
    });
    return [chosen, beyond] as const;
  });
  const dates = unstored.map((session) => session.session_date);
  yield* pagesByDate(desk, range, dates, jobs.length, (db, from, to) => {
    const stored = jobs.flatMap((job) => storedSessionsSoFar(db, job, from, to).map((row) => toSession(db, job, row)));
    return [...stored, ...unstored.filter(({ session_date }) => session_date >= from && session_date <= to)];
  });
}

function decisionPages(desk: Desk, range: Range): Iterable<Decision[]> {
  const jobs = read(desk, (db) => chosenJobs(db, range.job));
  const sql = `${SELECT_DECISIONS} WHERE job = ? AND session_date BETWEEN ? AND ?`;
  return pagesByDate(desk, range, [], jobs.length, (db, from, to) =>
    jobs.flatMap((job) => db.all<DecisionRow>(sql, job.id, from, to).map(toDecision)),
  );
}

function* pagesByDate<Item extends { session_date: string }>(
  desk: Desk,
  { from = '', to = LAST_DATE }: Range,
  unstoredDates: string[],
  jobCount: number,
  between: (db: Reader, from: string, to: string) => Item[],
): Generator<Item[]> {
  const edges = read(desk, (db) =>
    db.all<{ date: string | null }>(
      `SELECT (SELECT min(session_date) FROM sessions WHERE job = id) AS date FROM jobs
       UNION SELECT (SELECT max(session_date) FROM sessions WHERE job = id) FROM jobs`,
    ),
  );
  const dates = [...edges.flatMap(({ date }) => date ?? []), ...unstoredDates].sort();
  const days = Math.ceil(ROWS_A_PAGE / Math.max(jobCount, 1));
  const end = [dates.at(-1) ?? '', to].sort()[0] as string;
  for (let start = [dates[0] ?? LAST_DATE, from].sort()[1] as string; start <= end; start = addDays(start, days)) {
    const page = read(desk, (db) => between(db, start, [addDays(start, days - 1), end].sort()[0] as string));
    yield page.sort(
      (one, other) => Number(one.session_date > other.session_date) - Number(one.session_date < other.session_date),
    );
  }
}
