import type { Bar } from '#shared/context.ts';
import type { PriceRow } from './rows.ts';

/** Anything smaller could be a dividend, or an ordinary night's move. */
const SMALLEST_SPLIT = Math.log(1.2);

/** Scales the bars before each split that the file both declares and leaves in its prices. Rows run oldest first. */
export function adjustedForSplits(rows: PriceRow[]): Bar[] {
  const bars = rows.map(({ bar }) => bar);
  let shares = 1;
  for (let index = rows.length - 2; index >= 0; index--) {
    const row = rows[index] as PriceRow;
    shares *= splitBetween(row, rows[index + 1] as PriceRow);
    if (shares !== 1) bars[index] = divided(row.bar, shares);
  }
  return bars;
}

function splitBetween(before: PriceRow, after: PriceRow): number {
  const declared = after.split || adjustment(before) / adjustment(after);
  const size = Math.log(declared);
  if (!(Math.abs(size) >= SMALLEST_SPLIT)) return 1;
  const fall = Math.log(before.bar.close / after.bar.open);
  return Math.abs(fall - size) < Math.abs(size) / 2 ? declared : 1;
}

function adjustment({ bar, adjustedClose }: PriceRow): number {
  return adjustedClose ? bar.close / adjustedClose : Number.NaN;
}

function divided({ date, open, high, low, close, volume }: Bar, shares: number): Bar {
  const each = (price: number): number => Number((price / shares).toPrecision(10));
  return {
    date,
    open: each(open),
    high: each(high),
    low: each(low),
    close: each(close),
    volume: volume && Math.round(volume * shares),
  };
}
