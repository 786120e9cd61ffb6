import { type ReactNode, useId, useState } from 'react';
import type { Tone } from './tones.tsx';

interface Section {
  title: ReactNode;
  note?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, note, actions, narrow, children }: Section & { narrow?: boolean }): ReactNode {
  return (
    <div className={narrow ? 'page narrow' : 'page'}>
      <div className="page-head">
        <div className="grow">
          <h1>{title}</h1>
          {note && <p>{note}</p>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </div>
      {children}
    </div>
  );
}

/** `flush` lets a table or a list run to the card's edges. */
export function Card({ title, note, actions, flush, children }: Section & { flush?: boolean }): ReactNode {
  const id = useId();
  return (
    <section className="card" aria-labelledby={id}>
      <div className="card-head">
        <div className="grow">
          <h2 id={id}>{title}</h2>
          {note && <small>{note}</small>}
        </div>
        {actions}
      </div>
      {flush ? children : <div className="card-body stack">{children}</div>}
    </section>
  );
}

export function Stat(props: { label: string; value: ReactNode; note?: ReactNode; tone?: Tone }): ReactNode {
  return (
    <div className="stat">
      <dt>{props.label}</dt>
      <dd className={`stat-value ${props.tone ?? ''}`}>{props.value}</dd>
      <dd>
        <small>{props.note}</small>
      </dd>
    </div>
  );
}

/** Pairs of a label and a value. Those with no value are left out. */
export function Facts({ of }: { of: [label: string, value: ReactNode][] }): ReactNode {
  return (
    <dl className="facts">
      {of.flatMap(([label, value]) =>
        value ? [<dt key={`${label}:label`}>{label}</dt>, <dd key={`${label}:value`}>{value}</dd>] : [],
      )}
    </dl>
  );
}

/** Its content is built only while it is open. `reveal` opens it for something the user must see. */
export function Fold({ label, reveal, children }: { label: string; reveal?: boolean; children: ReactNode }): ReactNode {
  const [opened, setOpened] = useState(false);
  const open = opened || Boolean(reveal);
  return (
    <details className="fold" open={open} onToggle={(event) => setOpened(event.currentTarget.open)}>
      <summary>{label}</summary>
      {open && children}
    </details>
  );
}

export function Code({ children }: { children: string }): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <pre className="code" tabIndex={0}>
      {children}
    </pre>
  );
}
