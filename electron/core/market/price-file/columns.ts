import { UserError } from '../../errors.ts';
import { readStamp } from '../../tables/dates.ts';
import { plainName, type Row } from '../../tables/table.ts';

/** What each column may be called, the surest name first. */
const NAMES = {
  date: [
    'date',
    'datum',
    '日付',
    'データ日付',
    '年月日',
    'tradedate',
    'dtyyyymmdd',
    'datetime',
    'opentime',
    'timestamp',
    'gmttime',
    'time',
    'day',
  ],
  time: ['time', 'zeit', '時刻'],
  open: ['open', 'openprice', 'eröffn', 'eröffnung', 'eröffnungskurs', 'erster', '始値'],
  high: ['high', 'highprice', 'hoch', 'tageshoch', '高値'],
  low: ['low', 'lowprice', 'tief', 'tagestief', '安値'],
  close: ['close', 'closelast', 'closeprice', 'zuletzt', 'schluss', 'schlusskurs', '終値', 'last', 'price'],
  volume: ['volume', 'tickvol', 'vol', 'volumen', 'stuecke', '出来高'],
  adjustedClose: ['adjclose', 'adjustedclose', '調整後終値'],
  split: ['stocksplits', 'splitcoefficient', 'splitfactor', 'splitratio'],
};

export const PRICES = ['open', 'high', 'low', 'close'] as const;

/** The index of each column, or -1. */
export type Columns = Record<keyof typeof NAMES, number>;

export interface Layout {
  columns: Columns;
  width: number;
  body: Row[];
  /** Japanese never uses a decimal comma. */
  japanese: boolean;
}

/**
 * Any header outranks a row of figures. So does a row of unknown names, which is then refused:
 * to take its figures for open, high, low and close would be a guess.
 */
export function likenessToStart(cells: string[]): number {
  if (startsWithDate(cells)) return cells.length >= 5 ? 1 : 0;
  const known = Object.values(namedColumns(cells)).filter((index) => index >= 0).length;
  if (known >= 2) return 1 + known;
  return cells.filter((cell) => plainName(cell).length > 1).length >= 5 ? 2 : 0;
}

export function layoutOf(rows: Row[]): Layout {
  const [{ line, cells }] = rows as [Row];
  const width = cells.length;
  if (startsWithDate(cells)) return { columns: customaryColumns(cells), width, body: rows, japanese: false };

  const columns = withDateColumn(namedColumns(cells), cells);
  const names = cells.map(plainName);
  const missing = (['date', ...PRICES] as const).filter((name) => columns[name] < 0);
  if (missing.length) {
    throw new UserError(
      `Line ${line}: the header has no column for ${missing.join(', ')}. Name the columns Date, Open, High, Low and Close.`,
    );
  }
  const repeated = PRICES.find((price) => names.lastIndexOf(names[columns[price]] as string) !== columns[price]);
  if (repeated)
    throw new UserError(`Line ${line}: there is more than one ${repeated} column. Export one instrument to a file.`);

  return { columns, width, body: rows.slice(1), japanese: names.includes('終値') };
}

/** pandas writes the dates under no name, or under "Price": they are the first column that is nothing else. */
function withDateColumn(columns: Columns, cells: string[]): Columns {
  if (columns.date >= 0) return columns;
  return { ...columns, date: cells.findIndex((_, index) => !Object.values(columns).includes(index)) };
}

function namedColumns(cells: string[]): Columns {
  const names = cells.map(plainName);
  const find = (known: string[]): number => names.indexOf(known.find((name) => names.includes(name)) ?? '?');
  return Object.fromEntries(Object.entries(NAMES).map(([column, known]) => [column, find(known)])) as Columns;
}

/** Without a header: date, perhaps a time, open, high, low, close and perhaps volume. */
function customaryColumns(cells: string[]): Columns {
  const time = cells[1]?.includes(':') ? 1 : -1;
  const open = time > 0 ? 2 : 1;
  const volume = cells.length > open + 4 ? open + 4 : -1;
  return { date: 0, time, open, high: open + 1, low: open + 2, close: open + 3, volume, adjustedClose: -1, split: -1 };
}

function startsWithDate([first = '']: string[]): boolean {
  return Boolean(readStamp(first, 'dmy') ?? readStamp(first, 'mdy'));
}
