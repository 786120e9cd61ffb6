import './app.css';
import { type ReactNode, Suspense } from 'react';
import { DemoBanner } from './Demo.tsx';
import { PageBoundary } from './PageBoundary.tsx';
import { pageAt } from './pages.tsx';
import { useRoute } from './route.ts';
import { TopBar } from './TopBar.tsx';

export function App(): ReactNode {
  const route = useRoute();
  return (
    <div className="app">
      <header>
        <TopBar section={route[0]} />
        <DemoBanner />
      </header>
      <Suspense>
        <main key={route.join('/')}>
          <PageBoundary>{pageAt(route)}</PageBoundary>
        </main>
      </Suspense>
    </div>
  );
}
