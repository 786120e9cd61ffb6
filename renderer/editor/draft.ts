import { createContext, use } from 'react';

/** A job as it is being typed. The form changes it one path at a time, so fields that it does not show are kept. */
export type Draft = Record<string, unknown>;

export interface Problem {
  field: string;
  message: string;
}

export interface Form {
  draft: Draft;
  /** The draft as the editor was opened with it. */
  initial: Draft;
  set(path: string, value: unknown): void;
  /** What is wrong at or below a path, once it is time to say so. */
  problem(path: string): string | undefined;
}

export const FormContext = createContext<Form | null>(null);

export function useForm(): Form {
  const form = use(FormContext);
  if (!form) throw new Error('A field was drawn outside the job editor.');
  return form;
}

/** `path` is dotted: `actions.0.url`. */
export function valueAt<Value>(draft: Draft, path: string): Value | undefined {
  return path.split('.').reduce<unknown>((parent, key) => (parent as Draft | undefined)?.[key], draft) as
    | Value
    | undefined;
}

/** A copy with one value changed. `undefined` removes the field, and an object that this leaves empty. */
export function withValue(draft: Draft, path: string, value: unknown): Draft {
  return (put(draft, path.split('.'), value) ?? {}) as Draft;
}

function put(parent: unknown, [key, ...rest]: string[], value: unknown): unknown {
  if (key === undefined) return value;
  const child = put((parent as Draft | undefined)?.[key], rest, value);
  if (Array.isArray(parent)) return parent.with(Number(key), child);
  const entries = Object.entries({ ...(parent as Draft), [key]: child }).filter(([, kept]) => kept !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** The symbol field takes a list, and each symbol becomes a job of its own. */
export function specsOf(draft: Draft): [Draft, ...Draft[]] {
  const typed = String(draft.symbol ?? '')
    .split(/[\s,;]+/)
    .filter(Boolean);
  const [first = '', ...others] = new Map(typed.map((symbol) => [symbol.toUpperCase(), symbol])).values();
  return [{ ...draft, symbol: first }, ...others.map((symbol) => ({ ...draft, symbol }))];
}

/** Settings that belong to one instrument, and would be wrong for the rest of a list. */
export function listProblems(draft: Draft): Problem[] {
  if (specsOf(draft).length === 1) return [];
  const actions = valueAt<unknown[]>(draft, 'actions') ?? [];
  const single = ['id', 'prices.path', ...actions.map((_, index) => `actions.${index}.symbol`)];
  return single
    .filter((field) => valueAt(draft, field))
    .map((field) => ({ field, message: 'fits one symbol only; clear it, or add the symbols one at a time' }));
}

export function isWithin(field: string, path: string): boolean {
  return field === path || field.startsWith(`${path}.`);
}
