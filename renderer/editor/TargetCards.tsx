import { Plus, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../ui/Button.tsx';
import { Switch } from '../ui/fields.tsx';
import { Card } from '../ui/layout.tsx';
import { DraftFields } from './DraftFields.tsx';
import { useForm, valueAt } from './draft.ts';
import { type KindForm, secretField } from './kinds.tsx';
import { ACTIONS, CHANNELS } from './targets.ts';

interface Target {
  kind: string;
  id?: string;
}

export function ActionsCard(): ReactNode {
  return (
    <Card title="Actions" note="Optional. Each follows a recorded decision, once.">
      <Targets path="actions" noun="action" kinds={ACTIONS} named />
    </Card>
  );
}

export function AlertsCard(): ReactNode {
  const form = useForm();
  const pings = Boolean(form.draft.ping);
  return (
    <Card title="Alerts away from the desk" note="Optional. Warnings and misses always show on this computer.">
      <Targets path="notify" noun="alerts" kinds={CHANNELS} />
      <Switch
        label="Ping a monitor after each night"
        hint="A service such as Healthchecks can then tell you when this computer is off."
        on={pings}
        onChange={(on) => form.set('ping', on ? { url_secret: 'HEALTHCHECK_URL' } : undefined)}
      />
      {pings && (
        <DraftFields
          under="ping"
          fields={[{ ...secretField('url_secret', 'Monitor address secret'), required: true }]}
        />
      )}
    </Card>
  );
}

interface TargetsProps {
  path: string;
  noun: string;
  kinds: Record<string, KindForm>;
  /** Each one needs an id of its own. */
  named?: boolean;
}

function Targets({ path, noun, kinds, named }: TargetsProps): ReactNode {
  const form = useForm();
  const targets = valueAt<Target[]>(form.draft, path) ?? [];
  const add = (kind: string): void =>
    form.set(path, [...targets, { kind, ...(named && { id: freeId(kind, targets) }), ...kinds[kind]?.start }]);
  return (
    <>
      {targets.map(({ kind }, index) => (
        // A removal shifts the rest, so a change of length redraws the fields that hold their own text.
        <div key={`${index}/${targets.length}`} className="target stack tight">
          <div className="row">
            <h3>{kinds[kind]?.label}</h3>
            <small className="grow">{kinds[kind]?.hint}</small>
            <Button small look="plain" icon={Trash2} onClick={() => form.set(path, targets.toSpliced(index, 1))}>
              Remove
            </Button>
          </div>
          <DraftFields under={`${path}.${index}`} fields={kinds[kind]?.fields} more={kinds[kind]?.more} />
        </div>
      ))}
      <div className="row">
        {Object.entries(kinds).map(([kind, { label }]) => (
          <Button key={kind} small icon={Plus} aria-label={`Add ${label} ${noun}`} onClick={() => add(kind)}>
            {label}
          </Button>
        ))}
      </div>
    </>
  );
}

function freeId(kind: string, targets: Target[], number = 1): string {
  const id = number === 1 ? kind : `${kind}-${number}`;
  return targets.some((target) => target.id === id) ? freeId(kind, targets, number + 1) : id;
}
