import { call } from '#core';
import type { Night, Status } from '#shared/dashboard.ts';
import { MISS_CAUSES } from '#shared/misses.ts';
import { type JobOption, withDesk } from '../desk.ts';
import { localTime, table } from '../format.ts';
import { printResult } from '../output.ts';

const ALERTS_PRINTED = 10;

export async function status(options: JobOption & { json?: boolean }): Promise<void> {
  const shown = await withDesk(async (desk) => {
    const all = await call(desk, 'status.get', {});
    if (options.job === undefined) return all;
    const { id } = (await call(desk, 'job.get', { job: options.job })).job;
    return {
      ...all,
      jobs: all.jobs.filter((job) => job.id === id),
      alerts: all.alerts.filter((alert) => alert.job === id),
    };
  });
  printResult(options, shown, () => statusLines(shown));
}

export async function acknowledge(options: { json?: boolean }): Promise<void> {
  const result = await withDesk((desk) => call(desk, 'alert.acknowledge', {}));
  printResult(options, result, () => [`Alerts acknowledged: ${result.acknowledged}.`]);
}

function statusLines({ verdict, system_schedule, scheduler, jobs, alerts, alert_count }: Status): string[] {
  if (jobs.length === 0 && alerts.length === 0)
    return [`${verdict} Try "nightdesk demo", or "nightdesk job add --symbol SPY".`];
  const rows = jobs.map(({ id, state, simulated_prices, current, next }) => [
    simulated_prices ? `${id} (simulated prices)` : id,
    current?.session_date,
    current ? resultOf(current) : 'no session yet',
    next ? localTime(next.opens_at) : state,
  ]);
  const seen = scheduler.last_seen ? ` Last seen ${localTime(scheduler.last_seen)}.` : '';
  const idle = system_schedule
    ? 'the system starts it each night.'
    : `not running.${seen} Start the app or "nightdesk daemon".`;
  const attention = alerts.slice(0, ALERTS_PRINTED).map(({ title, message }) => `  ${title}. ${message}`);
  return [
    verdict,
    '',
    ...table(['JOB', 'SESSION', 'RESULT', 'NEXT OPENS'], rows),
    '',
    `Scheduler: ${scheduler.alive ? 'running.' : idle}`,
    ...(attention.length > 0
      ? ['', `Needs attention (${alert_count}; "nightdesk acknowledge" clears these):`, ...attention]
      : []),
  ];
}

function resultOf(night: Night): string {
  if (night.miss_cause) return `missed: ${MISS_CAUSES[night.miss_cause].label}`;
  if (night.status === 'open') return `${night.running ? 'running' : 'open'}, until ${localTime(night.deadline)}`;
  if (night.status !== 'recorded') return night.status;
  return `recorded: ${night.choice}${night.voided ? ', voided' : ''}${night.skips > 0 ? `, ${night.skips} skipped` : ''}`;
}
