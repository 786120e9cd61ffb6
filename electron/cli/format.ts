import { plain } from './output.ts';

const LONGEST_CELL = 90;
let local: Intl.DateTimeFormat | undefined;

/** In the user's own zone, such as "Mon, 4 Jan 2027, 22:00 GMT-5". */
export function localTime(instant: string): string {
  local ??= new Intl.DateTimeFormat('en-GB', {
    weekday: 'short',
    day: 'numeric',
    month: 'short',
    year: 'numeric',
    hour: '2-digit',
    minute: '2-digit',
    timeZoneName: 'short',
  });
  return local.format(new Date(instant));
}

export type Cell = string | number | null | undefined;

/** Aligned columns, one line a row. */
export function table(header: string[], rows: Cell[][]): string[] {
  const cells = [header, ...rows].map((row) => row.map(shortened));
  const widths = header.map((_, column) =>
    cells.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
  );
  return cells.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}

function shortened(cell: Cell): string {
  const text = plain(String(cell ?? ''));
  return text.length > LONGEST_CELL ? `${text.slice(0, LONGEST_CELL - 1).toWellFormed()}…` : text;
}
