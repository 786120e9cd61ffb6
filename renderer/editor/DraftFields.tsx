import type { ReactNode } from 'react';
import { Field, type FieldProps, Input, Select, Switch } from '../ui/fields.tsx';
import { Fold } from '../ui/layout.tsx';
import { PathInput } from '../ui/PathInput.tsx';
import { useForm, valueAt } from './draft.ts';

/** One field of the form, by its path in the job. */
export interface FieldSpec extends Omit<FieldProps, 'problem'> {
  path: string;
  type?: 'number' | 'switch' | 'file' | 'folder' | 'paragraphs' | 'lines' | 'command';
  options?: readonly (readonly [string, string])[];
  suggestions?: string[];
  placeholder?: string;
  /** Left blank, it stays in the job as empty text, so that the complaint about it is a clear one. */
  required?: boolean;
  disabled?: boolean;
  onPicked?: () => void;
}

interface DraftFieldsProps {
  /** The path that the fields' own paths start from. */
  under?: string;
  fields?: FieldSpec[];
  /** Folded away until asked for, or until one of them has a problem. */
  more?: FieldSpec[];
}

export function DraftFields({ under, fields = [], more = [] }: DraftFieldsProps): ReactNode {
  const form = useForm();
  const pathOf = ({ path }: FieldSpec): string => (under ? `${under}.${path}` : path);
  const grid = (specs: FieldSpec[]): ReactNode => (
    <div className="fields">
      {specs.map((spec) => (
        <DraftField key={spec.path} {...spec} path={pathOf(spec)} />
      ))}
    </div>
  );
  return (
    <>
      {fields.length > 0 && grid(fields)}
      {more.length > 0 && (
        <Fold label="More options" reveal={more.some((spec) => form.problem(pathOf(spec)))}>
          {grid(more)}
        </Fold>
      )}
    </>
  );
}

function DraftField(spec: FieldSpec): ReactNode {
  const { path, type, options, suggestions, placeholder, required, disabled, onPicked, label, hint, wide } = spec;
  const form = useForm();
  const stored = valueAt(form.draft, path);
  const field = { label, hint, wide, problem: form.problem(path) };
  const set = (value: unknown): void => form.set(path, value);
  const text = {
    ...field,
    placeholder,
    value: String(stored ?? ''),
    onChange: (typed: string) => set(typed || (required ? '' : undefined)),
  };

  if (options) return <Select {...field} value={text.value} onChange={text.onChange} options={options} />;
  switch (type) {
    case 'number':
      return <Input {...text} type="number" step="any" onChange={(typed) => set(typed ? Number(typed) : undefined)} />;
    case 'switch':
      return <Switch {...field} on={Boolean(stored)} onChange={(on) => set(on || undefined)} />;
    case 'file':
    case 'folder':
      return <PathInput {...text} wide accepts={[type]} onPicked={onPicked} />;
    case 'paragraphs':
      return (
        <Field {...field} wide>
          {(control) => (
            <textarea
              {...control}
              className="paragraphs"
              value={text.value}
              placeholder={placeholder}
              onChange={(event) => text.onChange(event.target.value)}
            />
          )}
        </Field>
      );
    case 'lines':
      return (
        <Lines
          {...field}
          lines={(stored ?? []) as string[]}
          onChange={(lines) => set(lines.length > 0 ? lines : undefined)}
        />
      );
    case 'command':
      return <Command {...field} argv={(stored ?? []) as string[]} onChange={set} />;
    default:
      return (
        <Input
          {...text}
          disabled={disabled}
          list={suggestions && `${path}-suggestions`}
          beside={
            suggestions && (
              <datalist id={`${path}-suggestions`}>
                {suggestions.map((suggestion) => (
                  <option key={suggestion} value={suggestion} />
                ))}
              </datalist>
            )
          }
        />
      );
  }
}

/** The text is the field's own, since a blank line being typed has no place in the list. */
function Lines({
  lines,
  onChange,
  ...field
}: FieldProps & { lines: string[]; onChange: (lines: string[]) => void }): ReactNode {
  return (
    <Field {...field} wide>
      {(control) => (
        <textarea
          {...control}
          spellCheck={false}
          defaultValue={lines.join('\n')}
          onChange={(event) => onChange(event.target.value.split('\n').filter(Boolean))}
        />
      )}
    </Field>
  );
}

function Command({
  argv,
  onChange,
  ...field
}: FieldProps & { argv: string[]; onChange: (argv: string[]) => void }): ReactNode {
  const [program = '', ...words] = argv;
  return (
    <>
      <PathInput
        {...field}
        wide
        accepts={['file']}
        placeholder="python3"
        value={program}
        onChange={(typed) => onChange([typed, ...words])}
      />
      <Lines
        label="Arguments"
        hint="One to a line, without quotes. No shell is involved."
        lines={words}
        onChange={(lines) => onChange([program, ...lines])}
      />
    </>
  );
}
