import './app.css';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, Suspense, useLayoutEffect, useRef } from 'react';
import { DemoBanner } from './Demo.tsx';
import { PageBoundary } from './PageBoundary.tsx';
import { pageAt } from './pages.tsx';
import { desktopQuery } from './queries.ts';
import { useRoute } from './route.ts';
import { TopBar } from './TopBar.tsx';

export function App(): ReactNode {
  const route = useRoute();
  // The tray can end the demo, and no page's state may outlive the record it was about.
  const home = useQuery(desktopQuery).data?.home;
  const main = useRef<HTMLElement>(null);
  useLayoutEffect(() => void main.current?.scrollTo(0, 0), [route]);
  return (
    <div className="app">
      <header>
        <TopBar section={route[0]} />
        <DemoBanner />
      </header>
      <Suspense>
        <main ref={main}>
          <PageBoundary key={`${home} ${route[0]}`}>{pageAt(route)}</PageBoundary>
        </main>
      </Suspense>
    </div>
  );
}
