// Finding our fields among a log's own names.
import { UserError } from '../errors.ts';
import { plainName } from '../tables/table.ts';
import { jsonOf } from '../text.ts';
import { type Fields, isObject } from './import-files.ts';

/** What each field is looked for under, as plain names, unless the user says. */
const USUAL_NAMES = {
  session_date: ['sessiondate', 'date', 'tradedate'],
  decision: ['decision', 'action', 'signal'],
  reason: ['reason', 'reasoning', 'rationale'],
  confidence: ['confidence'],
  model: ['model'],
  written_at: ['writtenat', 'createdat', 'timestamp', 'time'],
  voided_at: ['voidedat'],
  job: ['job'],
  symbol: ['symbol', 'ticker'],
  extra: ['extra'],
};

type Field = keyof typeof USUAL_NAMES;
export type Named = Partial<Record<Exclude<Field, 'extra'>, unknown>> & { extra: Fields };

export interface Naming {
  /** Every plain name that means something to us. */
  names: Set<string>;
  /** Sorts a row into our fields, and the rest. */
  sort(row: Fields): Named;
}

/** `mapping` gives the log's name for a field of ours. With dots, it is a path into nested objects. */
export function namingOf(mapping: Record<string, string> = {}): Naming {
  const unknown = Object.keys(mapping).find((field) => !Object.hasOwn(USUAL_NAMES, field));
  if (unknown !== undefined) {
    throw new UserError(`"${unknown}" is not a field to map. Choose from: ${Object.keys(USUAL_NAMES).join(', ')}.`);
  }
  const claimed = Object.values(mapping).map(plainName);
  const usual = Object.entries(USUAL_NAMES)
    .filter(([field]) => !(field in mapping))
    .map(([field, names]) => [field, names.filter((name) => !claimed.includes(name))] as const);

  function sort(row: Fields): Named {
    const rest = new Map(Object.entries(row));
    const keys = new Map([...rest.keys()].map((key) => [plainName(key), key]));
    const take = (key: string | undefined): unknown => {
      if (key === undefined) return undefined;
      rest.delete(key);
      return row[key];
    };
    const found: Fields = {};
    for (const [field, name] of Object.entries(mapping)) {
      found[field] = Object.hasOwn(row, name) ? take(name) : (valueAt(row, name) ?? take(keys.get(plainName(name))));
    }
    for (const [field, names] of usual) found[field] = take(names.map((name) => keys.get(name)).find(Boolean));
    // Our own export keeps further fields together, and in CSV as JSON.
    const given = typeof found.extra === 'string' ? jsonOf(found.extra) : found.extra;
    const together = isObject(given) ? given : { extra: found.extra ?? undefined };
    return { ...found, extra: { ...Object.fromEntries(rest), ...together } };
  }
  return { names: new Set([...claimed, ...usual.flatMap(([, names]) => names)]), sort };
}

function valueAt(row: Fields, path: string): unknown {
  return path
    .split('.')
    .reduce<unknown>((value, key) => (isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined), row);
}

/** A value as a cell of a table would hold it. */
export function textOf(value: unknown): string {
  return typeof value === 'object' && value !== null ? JSON.stringify(value) : String(value ?? '').trim();
}
