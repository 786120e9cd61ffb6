// The rows of an old decision log, whatever its format. Nothing here knows what a decision is.
import { readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { messageOf, UserError } from '../errors.ts';
import { readText } from '../tables/file.ts';
import { overflows, plainName, readTable, withPlainNewlines } from '../tables/table.ts';
import { excerpt, jsonOf } from '../text.ts';

const MOST_MEGABYTES = 20;
const MOST_FILES = 20_000;
const MOST_ROWS = 100_000;
const TOO_MANY_ROWS = `It has over ${MOST_ROWS} rows, which is the limit. Split it.`;
const LOG_FILE = /\.(json|jsonl|ndjson|csv|tsv)$/i;
/** It starts like JSON, or a line does, as below a comment or a code fence. */
const LOOKS_LIKE_JSON = /^\s*[[{]|\n *\{\s*"\w/;
const DATE_IN_NAME = /\d{4}-\d\d-\d\d/;

export type Fields = Record<string, unknown>;

export type LogRow = {
  where: string;
  /** A date that the row is filed under: its key, or its file's name. */
  filedUnder?: string;
} & ({ fields: Fields; problem?: undefined } | { fields?: undefined; problem: string });

export interface LogFormat {
  /** Plain names by which a header is known. */
  names: Set<string>;
  encoding?: string;
}

/** In a folder, files go in order of name, and one that cannot be read is a row with a problem. */
export async function readLog(path: string, format: LogFormat): Promise<LogRow[]> {
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory();
  let rows: LogRow[] = [];
  for (const name of isFolder ? logFilesIn(path) : [basename(path)]) {
    try {
      rows = rows.concat(
        rowsOf(readText(isFolder ? join(path, name) : path, MOST_MEGABYTES, format.encoding), name, format),
      );
    } catch (cause) {
      if (!(cause instanceof UserError)) throw cause;
      if (!isFolder) throw new UserError(`Cannot import ${path}. ${cause.message}`, { cause });
      rows.push({ where: name, problem: cause.message });
    }
    if (rows.length > MOST_ROWS) throw new UserError(`Cannot import ${path}. ${TOO_MANY_ROWS}`);
    await nextTurn();
  }
  return rows;
}

function logFilesIn(folder: string): string[] {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter(
    (name) => LOG_FILE.test(name) && !basename(name).startsWith('.'),
  );
  if (names.length === 0) throw new UserError(`${folder} holds no JSON, JSON Lines or CSV file.`);
  if (names.length > MOST_FILES) throw new UserError(`${folder} holds over ${MOST_FILES} logs, which is the limit.`);
  return names.sort(new Intl.Collator('en', { numeric: true }).compare);
}

function rowsOf(text: string, name: string, format: LogFormat): LogRow[] {
  if (!text.trim()) throw new UserError('It is empty.');
  const rows = LOOKS_LIKE_JSON.test(text) ? jsonRows(text, name, format) : tableRows(text, name, format);
  const [only] = rows;
  return only && rows.length === 1 ? [{ filedUnder: DATE_IN_NAME.exec(name)?.[0], ...only }] : rows;
}

function jsonRows(text: string, name: string, { names }: LogFormat): LogRow[] {
  let whole: unknown;
  try {
    whole = JSON.parse(text);
  } catch (cause) {
    const lines = withPlainNewlines(text).split('\n');
    if (text.trimStart().startsWith('[') || !lines.some((line) => line.startsWith('{') && jsonOf(line))) {
      throw new UserError(`It is not valid JSON: ${excerpt(messageOf(cause))}`, { cause });
    }
    return lines.flatMap((line, index) => (line.trim() ? [objectRow(jsonOf(line), `${name}:${index + 1}`)] : []));
  }
  return Array.isArray(whole) ? listRows(whole, name) : rowsWithin(whole as Fields, name, names);
}

/** An object is keyed by date, wraps a list of decisions, or is a decision itself. */
function rowsWithin(object: Fields, name: string, names: Set<string>): LogRow[] {
  const keys = Object.keys(object);
  if (keys.length > MOST_ROWS) throw new UserError(TOO_MANY_ROWS);
  if (keys.length > 0 && keys.every((key) => DATE_IN_NAME.test(key))) {
    return keys.map((key) => ({ ...objectRow(object[key], `${name}, ${key}`), filedUnder: key }));
  }
  const knownIn = (item: unknown): number =>
    isObject(item) ? Object.keys(item).filter((key) => names.has(plainName(key))).length : 0;
  const list = Object.values(object).find(
    (value) => Array.isArray(value) && knownIn(value[0]) >= knownIn(object) && isObject(value[0]),
  );
  return list ? listRows(list as unknown[], name) : [objectRow(object, name)];
}

function listRows(items: unknown[], name: string): LogRow[] {
  if (items.length > MOST_ROWS) throw new UserError(TOO_MANY_ROWS);
  return items.map((item, index) => objectRow(item, `${name}, item ${index + 1}`));
}

function objectRow(item: unknown, where: string): LogRow {
  if (!isObject(item)) return { where, problem: 'It is not a valid JSON object.' };
  try {
    JSON.stringify(item);
    return { where, fields: item };
  } catch {
    return { where, problem: 'It nests too deeply to be stored.' };
  }
}

export function isObject(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function tableRows(text: string, name: string, { names }: LogFormat): LogRow[] {
  const table = readTable(text, (cells) => new Set(cells.map(plainName).filter((cell) => names.has(cell))).size);
  const [header, ...body] = table?.rows ?? [];
  if (!header) {
    throw new UserError('It is neither JSON nor a table whose header names a date or a decision. Map its field names.');
  }
  const columns = header.cells.map((cell) => cell.trim());
  return body.map((row) => {
    const where = `${name}:${row.line}`;
    if (overflows(row, columns.length)) {
      return { where, problem: `There are ${row.cells.length} cells, where the table has ${columns.length} columns.` };
    }
    const filled = row.cells.map((cell, index) => [columns[index], cell.trim()]).filter(([, cell]) => cell);
    return { where, fields: Object.fromEntries(filled) };
  });
}
