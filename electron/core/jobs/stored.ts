import type { Job, JobRecord, JobState } from '#shared/job.ts';
import type { Reader } from '../db/transaction.ts';
import { codeOf, Fault, UserError } from '../errors.ts';
import { jsonOf } from '../text.ts';
import { iso } from '../time/units.ts';

interface JobRow {
  id: string;
  spec: string;
  state: JobState;
  added_at: number;
  planned_through: string;
}

export interface StoredJob extends Omit<JobRow, 'spec'> {
  spec: Job;
}

function parseJobRow(row: JobRow): StoredJob {
  const spec = jsonOf(row.spec) as Job | undefined;
  if (spec?.id === row.id) return { ...row, spec };
  throw new Fault(`The stored settings of job "${row.id}" are damaged. Restore a backup.`);
}

export function lookUpJob(db: Reader, id: string): StoredJob | undefined {
  const row = db.get<JobRow>('SELECT * FROM jobs WHERE id = ?', id);
  return row && parseJobRow(row);
}

/** The job named, or the only one there is. */
export function findJob(db: Reader, id: string | undefined): StoredJob {
  const named = id === undefined ? undefined : lookUpJob(db, id.toLowerCase());
  if (named) return named;
  const rows = db.all<JobRow>("SELECT * FROM jobs WHERE state != 'archived' ORDER BY id");
  if (id === undefined && rows.length === 1) return parseJobRow(rows[0] as JobRow);

  const problem = id === undefined ? 'No job was named.' : `There is no job "${id.slice(0, 80)}".`;
  if (rows.length > 0) throw new UserError(`${problem} Name one of: ${rows.map((row) => row.id).join(', ')}.`);
  throw new UserError(
    `${id === undefined ? 'There are no jobs yet.' : problem} Add one with "nightdesk job add --symbol SPY".`,
  );
}

/** Removed jobs too. */
export function jobIds(db: Reader): string[] {
  return db.all<{ id: string }>('SELECT id FROM jobs ORDER BY id').map(({ id }) => id);
}

/** Gathers something from each job, removed ones too. A damaged job is passed over: the reconciler raises its alert. */
export function fromEachJob<Item>(db: Reader, gather: (job: StoredJob) => Item[]): Item[] {
  return db.all<JobRow>('SELECT * FROM jobs ORDER BY id').flatMap((row) => {
    try {
      return gather(parseJobRow(row));
    } catch (error) {
      if (codeOf(error)?.startsWith('SQLITE_')) throw error;
      return [];
    }
  });
}

/** The job named, or with no name all of them. */
export function chosenJobs(db: Reader, id: string | undefined): StoredJob[] {
  return id === undefined ? fromEachJob(db, (job) => [job]) : [findJob(db, id)];
}

export function toJobRecord(job: StoredJob): JobRecord {
  return { job: job.spec, state: job.state, added_at: iso(job.added_at) };
}

/** Whether the scheduler calls an agent for it. */
export function runsItself(job: StoredJob): boolean {
  return job.state === 'active' && job.spec.agent.kind !== 'external';
}
