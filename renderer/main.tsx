import './styles/tokens.css';
import './styles/base.css';
import './styles/controls.css';
import './styles/surfaces.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { App } from './app/App.tsx';
import { connectQueries, desktopQuery, statusQuery } from './app/queries.ts';
import { navigate } from './app/route.ts';

const client = connectQueries();
nightdesk.onNavigate(navigate);

// The first paint is then the dashboard itself, with no spinner before it.
await Promise.all([client.prefetchQuery(statusQuery), client.prefetchQuery(desktopQuery)]);

createRoot(document.getElementById('root') as HTMLElement).render(
  <QueryClientProvider client={client}>
    <App />
  </QueryClientProvider>,
);
