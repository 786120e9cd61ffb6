import type { Night, Status } from '#shared/dashboard.ts';
import { MISS_CAUSES } from '#shared/misses.ts';
import type { AlertCount } from '../ledger/alerts.ts';

/** The worst thing first, in one sentence. */
export function judge(jobs: Status['jobs'], counts: AlertCount[], alive: boolean): Pick<Status, 'level' | 'verdict'> {
  const alerted = (kind: string): number => counts.reduce((sum, row) => sum + (row.kind === kind ? row.count : 0), 0);
  const nights = jobs.flatMap(({ current }) => current ?? []);
  const missed = nights.filter((night) => night.status === 'missed');
  const problem = (verdict: string): Pick<Status, 'level' | 'verdict'> => ({ level: 'problem', verdict });

  if (alerted('missed') > 0) {
    const latest = missed.find((night) => counts.some(({ kind, job }) => kind === 'missed' && job === night.job));
    if (alerted('missed') === 1 && latest?.miss_cause) {
      return problem(`${latest.job} missed ${latest.session_date}. ${MISS_CAUSES[latest.miss_cause].label}.`);
    }
    const lastNight = missed.length === 0 && nights.some((night) => night.status === 'recorded');
    return problem(
      lastNight
        ? `The latest decisions landed, but ${counted(alerted('missed'), 'earlier miss', 'earlier misses')} went unacknowledged.`
        : `${counted(alerted('missed'), 'deadline was', 'deadlines were')} missed.`,
    );
  }
  if (alerted('step') > 0) return problem(`${counted(alerted('step'), 'step needs', 'steps need')} your attention.`);
  if (alerted('blocked') > 0)
    return problem(`${counted(alerted('blocked'), 'job needs', 'jobs need')} your help to run.`);
  if (alerted('warning') > 0) {
    return {
      level: 'warning',
      verdict: `${counted(alerted('warning'), 'job has', 'jobs have')} no decision, and the deadline is near.`,
    };
  }
  if (jobs.length === 0) return { level: 'idle', verdict: 'There are no jobs yet.' };
  if (jobs.every(({ state, current }) => state !== 'active' && current?.status !== 'open'))
    return { level: 'idle', verdict: 'Every job is paused.' };
  const verdict = quietVerdict(nights);
  return alive ? { level: 'ok', verdict } : { level: 'warning', verdict: `${verdict} No scheduler is running.` };
}

function quietVerdict(nights: Night[]): string {
  const having = (status: Night['status']): Night[] => nights.filter((night) => night.status === status);
  const [recorded, open, missed] = [having('recorded'), having('open'), having('missed')];
  const named = (some: Night[]): string => (some.length === 1 ? (some[0] as Night).job : `${some.length} jobs`);
  if (missed.length > 0) return `${named(missed)} missed the last deadline; you have acknowledged it.`;
  if (open.length > 0 && recorded.length === 0) return `Waiting for tonight's decision from ${named(open)}.`;
  if (open.length > 0)
    return `${counted(recorded.length, 'decision', 'decisions')} landed once and on time; ${named(open)} still open.`;
  if (recorded.length === 0) return 'Waiting for the next night.';
  return recorded.length === 1
    ? 'The latest decision landed once, on time.'
    : `All ${recorded.length} latest decisions landed once, on time.`;
}

function counted(count: number, one: string, many: string): string {
  return `${count} ${count === 1 ? one : many}`;
}
