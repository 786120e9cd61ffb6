import type { Bar, MarketView } from '#shared/context.ts';
import type { Job } from '#shared/job.ts';
import { countThrough, implausibleJumps } from './bars.ts';
import { marketOf } from './calendars/index.ts';
import { INDICATOR_MEMORY, INDICATOR_SPAN, indicators } from './indicators.ts';
import type { Prices } from './market.ts';

const MOST_JUMPS_LISTED = 5;

/** What an agent may know of the market at `now`, however far `prices` runs past it. */
export function marketView(job: Job, prices: Prices, now: number): MarketView {
  return marketViewer(job, prices)(now);
}

/** Views at one instant after another, each carrying on from the last. Time must not run backwards. */
export function marketViewer(job: Job, prices: Prices): (now: number) => MarketView {
  const source = job.prices.kind;
  const market = marketOf(job);
  const all = prices.bars ?? [];
  const jumps = implausibleJumps(all);
  const running = indicators();
  let fed = 0;

  return (now) => {
    const lastClosedDay = market.lastClosedDay(now);
    const known = countThrough(all, lastClosedDay);
    for (fed = Math.max(fed, known - INDICATOR_MEMORY); fed < known; fed++) running.add(all[fed] as Bar);

    const newest = all[known - 1]?.date;
    const stale = source !== 'none' && newest !== lastClosedDay;
    const oldestThatMatters = all[known - Math.max(job.bars, INDICATOR_SPAN)]?.date ?? '';
    const jumpsInSight = jumps.filter(({ date }) => date > oldestThatMatters && date <= lastClosedDay);
    return {
      source,
      stale,
      simulated: source === 'sample',
      last_closed_day: lastClosedDay,
      warnings: [
        ...(stale ? [prices.failure?.message ?? whyStale(lastClosedDay, newest)] : []),
        ...jumpsInSight.slice(-MOST_JUMPS_LISTED).map(({ warning }) => warning),
      ],
      bars: all.slice(Math.max(0, known - job.bars), known),
      indicators: running.values(),
    };
  };
}

function whyStale(lastClosedDay: string, newest: string | undefined): string {
  const found = newest ? `the newest is ${newest}` : 'nor is there an earlier one';
  return `There is no bar for ${lastClosedDay}, the market's last closed day; ${found}. Update the prices or, if the market was shut that day, add it to the job's closed_days.`;
}
