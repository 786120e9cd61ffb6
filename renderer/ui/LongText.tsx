import { type ReactNode, useState } from 'react';

/** Text of any length, cut to about `limit` characters until the user asks for the rest. */
export function LongText({ text, limit = 280 }: { text: string; limit?: number }): ReactNode {
  const [whole, setWhole] = useState(false);
  const characters = [...text];
  if (characters.length <= limit * 1.2) return <p className="prose">{text}</p>;
  return (
    <p className="prose">
      {whole ? text : `${characters.slice(0, limit).join('').trimEnd()}…`}{' '}
      <button type="button" className="link" aria-expanded={whole} onClick={() => setWhole(!whole)}>
        {whole ? 'Show less' : 'Show all'}
      </button>
    </p>
  );
}
