import { startTransition, useEffect, useMemo, useState } from 'react';
import type { Page } from '#shared/bridge.ts';

/** The pages that the desktop can ask for, and those that only the window links to. */
export type Route = Page | `/jobs/edit/${string}` | `/score/${string}/${string}`;

export interface SessionKey {
  job: string;
  session_date: string;
}

export function href(route: Route): string {
  return `#${route}`;
}

export function navigate(route: Route): void {
  location.hash = route;
}

export function sessionHref({ job, session_date }: SessionKey): string {
  return href(`/session/${job}/${session_date}`);
}

export function scoreHref(job: string, record: string): string {
  return href(`/score/${job}/${record}`);
}

/** The parts of the address: `#/session/spy/2027-01-04` is `['session', 'spy', '2027-01-04']`. */
export function useRoute(): string[] {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    // As a transition, so the old page stays up while the new one's code loads.
    const follow = (): void => startTransition(() => setHash(location.hash));
    follow();
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  return useMemo(() => hash.split('/').slice(1).filter(Boolean), [hash]);
}
