// Is all well? One answer for the window, the tray, the CLI and MCP.
import type { Night, Status } from '#shared/dashboard.ts';
import type { Session } from '#shared/record.ts';
import type { Reader } from '../db/transaction.ts';
import type { Desk } from '../desk.ts';
import { fromEachJob, type StoredJob } from '../jobs/stored.ts';
import { countStandingAlerts, standingAlerts } from '../ledger/alerts.ts';
import { schedulerPresence } from '../schedule/presence.ts';
import { comingSessions, currentSession, toSession } from '../schedule/timeline.ts';
import { iso } from '../time/units.ts';
import { hasSystemSchedule } from '../wake/schedule.ts';
import { toNight } from './nights.ts';
import { judge } from './verdict.ts';

const ALERTS_LISTED = 50;

type JobStatus = Status['jobs'][number];

export function statusNow(db: Reader, { system, home }: Desk): Status {
  const counts = countStandingAlerts(db);
  const alert_count = counts.reduce((sum, { count }) => sum + count, 0);
  // Misses that no reconciler has recorded yet have no alert, and must not look like a quiet night.
  const jobs = fromEachJob(db, (job) => {
    const current = currentSession(db, job);
    const night = current ? toNight(db, job, current) : null;
    if (night?.status === 'missed' && current?.missed_at === null)
      counts.push({ kind: 'missed', job: job.id, count: 1 });
    return job.state === 'archived' && current?.stage !== 'opened' ? [] : [jobStatus(db, job, night)];
  });
  const trouble = ({ id, current }: JobStatus): number =>
    Number(counts.some(({ job }) => job === id)) * 2 +
    Number(current?.status === 'missed' || current?.at_risk === true);
  const scheduler = schedulerPresence(db, system);
  const system_schedule = hasSystemSchedule(home);
  return {
    now: iso(db.now),
    ...judge(jobs, counts, scheduler.alive || system_schedule),
    scheduler,
    system_schedule,
    next_deadline: nextDeadline(jobs),
    alerts: standingAlerts(db, ALERTS_LISTED),
    alert_count,
    jobs: jobs.sort((one, other) => trouble(other) - trouble(one)),
  };
}

function jobStatus(db: Reader, job: StoredJob, current: Night | null): JobStatus {
  const { id, symbol, timezone, run_at, deadline, agent, prices } = job.spec;
  const [next] = job.state === 'active' ? comingSessions(db, job, 1) : [];
  const about = { id, symbol, state: job.state, agent: agent.kind, simulated_prices: prices.kind === 'sample' };
  return { ...about, timezone, run_at, deadline, current, next: next ? toSession(db, job, next) : null };
}

function nextDeadline(jobs: JobStatus[]): Session | null {
  const undecided = jobs.flatMap(({ current, next }) => (current?.status === 'open' ? current : (next ?? [])));
  return undecided.sort((one, other) => one.deadline.localeCompare(other.deadline))[0] ?? null;
}
