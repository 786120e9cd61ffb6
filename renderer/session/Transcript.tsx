import type { ReactNode } from 'react';
import type { Transcript as Texts } from '#shared/record.ts';
import { Code, Fold } from '../ui/layout.tsx';

const PARTS: [keyof Texts, string][] = [
  ['context', 'Context'],
  ['prompt', 'Prompt'],
  ['reply', 'Raw reply'],
  ['output', 'Agent output'],
];

/** `live` keeps the agent's output open while it grows. */
export function Transcript({ texts, live }: { texts: Texts; live?: boolean }): ReactNode {
  return (
    <div>
      {PARTS.map(([part, label]) => {
        const text = texts[part];
        return (
          text && (
            <Fold key={part} label={label} reveal={live && part === 'output'}>
              <Code>{part === 'context' ? JSON.stringify(JSON.parse(text), null, 2) : text}</Code>
            </Fold>
          )
        );
      })}
    </div>
  );
}
