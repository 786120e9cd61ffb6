import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { call, type Desk, openDesk, tick } from '#core';
import { read } from '#core/db/transaction.ts';
import { newestEventId } from '#core/ledger/events.ts';
import { addDays, DAY, utcDate } from '#core/time/units.ts';
import { heading, inTurns, median, newFolder, percentile, report, timed } from './measure.ts';
import { addJobs, copyOf, deskAt, type Records } from './records.ts';

const daysAgo = (days: number) => utcDate(Date.now() - days * DAY);

export async function queries(records: Records) {
  const desk = openDesk({ home: records.large, source: 'app' });
  const events = read(desk, newestEventId);
  const nights = await call(desk, 'session.list', { job: 'job-3' });
  const month = (round: number) => ({ from: daysAgo(round * 17 + 30), to: daysAgo(round * 17) });
  const before = (round: number) => events - round * 4001;
  const asked: Record<string, (round: number) => Promise<unknown>> = {
    Status: () => call(desk, 'status.get', {}),
    'Grid, a month of every job': (round) => call(desk, 'grid.get', month(round)),
    'One session': (round) =>
      call(desk, 'session.get', { job: 'job-3', session_date: nights[round * 11]?.session_date ?? '' }),
    Jobs: () => call(desk, 'job.list', {}),
    'Activity, a page': (round) => call(desk, 'activity.page', { before: before(round) }),
    'Activity, by job and kind': (round) =>
      call(desk, 'activity.page', { job: 'job-7', kinds: ['missed'], before: before(round) }),
    'Activity, a search that finds nothing': (round) =>
      call(desk, 'activity.page', { search: 'zebra', before: before(round) }),
    'Sessions, a month': (round) => call(desk, 'session.list', month(round)),
    'Decisions, a month': (round) => call(desk, 'decision.list', month(round)),
    'Events, a month of one job': (round) => call(desk, 'event.list', { job: 'job-7', ...month(round) }),
  };
  heading(`Queries on 50 jobs, ten years and ${events.toLocaleString('en')} events (p95)`);
  for (const [name, ask] of Object.entries(asked)) {
    const { only } = await inTurns(200, { only: (round) => timed(() => ask(round)) });
    report(name, percentile(only, 0.95), 'ms', { atMost: 16 });
  }
  heading('Long work on that record: its time, and the longest it held the event loop');
  await longWork('Score of ten years', () => call(desk, 'score.get', { job: 'job-3' }));
  await longWork('Export of every event', () =>
    call(desk, 'data.export', { table: 'events', format: 'csv', path: join(newFolder(), 'events.csv') }),
  );
  await longWork('Backup', () => call(desk, 'data.backup', { path: join(newFolder(), 'copy.db') }));
  await longWork('Doctor', () => call(desk, 'doctor.run', {}));
  desk.close();
}

async function longWork(name: string, work: () => Promise<unknown>) {
  const delay = monitorEventLoopDelay({ resolution: 1 });
  const pause = () => new Promise((resolve) => setTimeout(resolve, 5));
  delay.enable();
  await pause();
  report(name, await timed(work), 'ms');
  await pause();
  delay.disable();
  report('  longest hold', delay.max / 1e6, 'ms');
}

export async function engine() {
  heading('Waking after a year off, 50 jobs (median of 5)');
  const { desk: asleep } = deskAt(Date.now() - 365 * DAY);
  await addJobs(asleep, 50);
  asleep.close();
  const { waking } = await inTurns(5, {
    waking: () => withDesk(copyOf(asleep.home), (desk) => timed(() => tick(desk))),
  });
  report('Every miss recorded', median(waking), 'ms', { atMost: 1000 });

  heading('Replay and score with the rule agent (median of 5)');
  const replayOf = (years: number) => () =>
    withDesk(newFolder(), async (desk) => {
      await addJobs(desk, 1, { agent: { kind: 'rule' } });
      return timed(async () => {
        const { id } = await call(desk, 'replay.start', { from: addDays(daysAgo(5), -years * 365), to: daysAgo(5) });
        await call(desk, 'score.get', { record: id });
      });
    });
  const { ten, twenty } = await inTurns(5, { ten: replayOf(10), twenty: replayOf(20) });
  report('20 years', median(twenty), 'ms', { atMost: 1000 });
  report('20 years over 10', median(twenty) / median(ten), 'x', { atMost: 2.2 });
}

async function withDesk(home: string, work: (desk: Desk) => Promise<number>) {
  const desk = openDesk({ home, source: 'scheduler' });
  return work(desk).finally(() => desk.close());
}
