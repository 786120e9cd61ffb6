import { lazy, type ReactNode } from 'react';
import { Overview } from '../overview/Overview.tsx';

const SessionPage = lazy(async () => ({ default: (await import('../session/SessionPage.tsx')).SessionPage }));

export function pageAt([section, first, second]: string[]): ReactNode {
  if (section === 'session' && first && second) return <SessionPage job={first} session_date={second} />;
  return <Overview />;
}
