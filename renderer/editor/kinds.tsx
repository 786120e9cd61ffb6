import type { ReactNode } from 'react';
import { Choices } from '../ui/Choices.tsx';
import type { FieldSpec } from './DraftFields.tsx';
import { type Draft, useForm, valueAt } from './draft.ts';

/** How the form offers one kind of agent, price source or action. */
export interface KindForm {
  label: string;
  hint: string;
  /** What a new one starts with, beside its `kind`. */
  start?: Draft;
  fields?: FieldSpec[];
  more?: FieldSpec[];
}

export const PROGRAM_FIELDS: FieldSpec[] = [
  { path: 'argv', type: 'command', label: 'Program' },
  { path: 'cwd', type: 'folder', label: 'Working folder', hint: 'Where it runs, and where its relative paths start.' },
];

export const PROGRAM_SECRETS: FieldSpec = {
  path: 'secrets',
  type: 'lines',
  label: 'Secrets for its environment',
  hint: 'Names such as MY_API_KEY, one to a line.',
};

export function secretField(path: string, label: string, placeholder?: string): FieldSpec {
  return { path, label, placeholder, hint: 'A name. Its value is set under Secrets.' };
}

export function KindChoices({
  label,
  path,
  kinds,
}: {
  label: string;
  path: string;
  kinds: Record<string, KindForm>;
}): ReactNode {
  const form = useForm();
  const initial = valueAt<Draft>(form.initial, path);
  const problem = form.problem(`${path}.kind`);
  return (
    <>
      <Choices
        label={label}
        value={valueAt<string>(form.draft, `${path}.kind`) ?? ''}
        options={Object.entries(kinds).map(([value, { label, hint }]) => ({ value, label, hint }))}
        // Looking at another kind and coming back loses nothing of the stored job.
        onChange={(kind) => form.set(path, kind === initial?.kind ? initial : { kind, ...kinds[kind]?.start })}
      />
      {problem && <small className="field-problem">{problem}</small>}
    </>
  );
}
