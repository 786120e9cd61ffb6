import type { Decision } from '#shared/record.ts';
import { asText } from '../format/words.ts';

export interface Difference {
  field: string;
  stands: string;
  offered: string;
}

type Fields = Record<string, unknown> & { extra?: Record<string, unknown> };

/** The two values of each field in which a skipped payload differs from the decision that stands. */
export function compare(standing: Decision, payload: string, differs: string[]): Difference[] {
  const offered = readPayload(payload);
  return differs.map((field) => ({
    field,
    stands: valueIn(standing, field),
    offered: offered ? valueIn(offered, field) : 'See the payload',
  }));
}

function valueIn(fields: Fields, name: string): string {
  const value = fields.extra?.[name] ?? fields[name];
  return value === undefined ? '(not given)' : asText(value);
}

/** A payload is kept as it came, and may be an object wrapped in prose or a code fence. */
export function readPayload(payload: string): Fields | undefined {
  try {
    return JSON.parse(payload.slice(payload.indexOf('{'), payload.lastIndexOf('}') + 1));
  } catch {
    return undefined;
  }
}
