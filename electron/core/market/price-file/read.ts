import type { Bar } from '#shared/context.ts';
import { UserError } from '../../errors.ts';
import { quote, readTable } from '../../tables/table.ts';
import { DAY } from '../../time/units.ts';
import { likenessToStart } from './columns.ts';
import { type Notation, type PriceRow, type PriceRows, readRows } from './rows.ts';
import { adjustedForSplits } from './splits.ts';

const LONG_WEEKEND = 4 * DAY;
const RECENT_ROWS = 20;

/** Daily bars, oldest first, from the text of a price file. `zone` is the market's. */
export function readPriceFile(text: string, notation: Notation, zone: string): Bar[] {
  if (!text.trim()) throw new UserError('It is empty. Export the prices again.');
  const table = readTable(text, likenessToStart);
  if (!table) {
    throw new UserError(
      `It begins ${quote(text)} and holds no table of prices. It needs the columns Date, Open, High, Low and Close.`,
    );
  }
  const priced = readRows(table, notation, zone);
  const rows = oneForEachDate(priced);
  if (!rows.length) throw new UserError('It has no rows of prices. Export the prices again.');
  refuseUnlessDaily(rows);
  return adjustedForSplits(rows, priced.figureOf);
}

function oneForEachDate({ rows, stampOf }: PriceRows): PriceRow[] {
  rows.sort(({ bar: one }, { bar: other }) => (one.date < other.date ? -1 : one.date > other.date ? 1 : 0));
  return rows.filter((row, index) => {
    const previous = index > 0 ? rows[index - 1] : undefined;
    if (previous?.bar.date !== row.bar.date) return true;
    if (JSON.stringify(previous.bar) === JSON.stringify(row.bar)) return false;
    const why =
      stampOf(previous) === stampOf(row)
        ? `conflicts with line ${previous.line}: they give different prices for ${row.bar.date}. Remove one.`
        : `and line ${previous.line} are different times of ${row.bar.date}, so these are intraday rows. Export daily prices.`;
    throw new UserError(`Line ${row.line} ${why}`);
  });
}

/** Judged by the newest rows, since long histories often begin with monthly ones. */
function refuseUnlessDaily(rows: PriceRow[]): void {
  const recent = rows.slice(-RECENT_ROWS);
  const gaps = recent.slice(1).map((row, index) => ({
    line: row.line,
    length: Date.parse(row.bar.date) - Date.parse((recent[index] as PriceRow).bar.date),
  }));
  const long = gaps.filter(({ length }) => length > LONG_WEEKEND);
  const [example] = long;
  if (!example || long.length < Math.max(2, gaps.length * 0.7)) return;
  const days = example.length / DAY;
  throw new UserError(
    `Line ${example.line} is ${days} days after the row before, and most rows are as far apart, so these are ${days < 20 ? 'weekly' : 'monthly'} rows. Export daily prices.`,
  );
}
