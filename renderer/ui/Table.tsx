import type { ReactNode } from 'react';

/** Up to three columns of text, then columns of numbers, which are set to the right. */
export function Table({
  text,
  numbers = [],
  children,
}: {
  text: string[];
  numbers?: string[];
  children: ReactNode;
}): ReactNode {
  return (
    <table className="table" data-text-columns={text.length}>
      <thead>
        <tr>
          {[...text, ...numbers].map((name) => (
            <th key={name}>{name}</th>
          ))}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  );
}
