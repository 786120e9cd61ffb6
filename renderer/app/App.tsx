import './app.css';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, Suspense } from 'react';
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
  return (
    <div className="app">
      <header>
        <TopBar section={route[0]} />
        <DemoBanner />
      </header>
      <Suspense>
        <main key={[home, ...route].join('/')}>
          <PageBoundary>{pageAt(route)}</PageBoundary>
        </main>
      </Suspense>
    </div>
  );
}
