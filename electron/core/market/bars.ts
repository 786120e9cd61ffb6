import type { Bar } from '#shared/context.ts';

/** How many bars are dated on or before `date`. */
export function countThrough(bars: Bar[], date: string): number {
  let [low, high] = [0, bars.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((bars[middle] as Bar).date <= date) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Just under the ratio of a three-for-two split. */
const IMPLAUSIBLE_RATIO = 1.45;
const MOST_JUMPS_LISTED = 5;

function isImplausible(before: number, after: number): boolean {
  return after > before * IMPLAUSIBLE_RATIO || before > after * IMPLAUSIBLE_RATIO;
}

/** The latest few implausible jumps, in words. */
export function jumpWarnings(bars: Bar[]): string[] {
  const warnings: string[] = [];
  for (let index = 1; index < bars.length; index++) {
    const before = (bars[index - 1] as Bar).close;
    const { date, open, close } = bars[index] as Bar;
    const after = isImplausible(before, close) ? close : open;
    if (!isImplausible(before, after)) continue;
    warnings.push(
      `Implausible jump from ${before} to ${after} on ${date}: a split may be missing from these prices, or applied twice.`,
    );
  }
  return warnings.slice(-MOST_JUMPS_LISTED);
}
