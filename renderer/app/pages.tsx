import { lazy, type ReactNode } from 'react';
import { Overview } from '../overview/Overview.tsx';

// Only the Overview is in the first chunk, so that launch pays for nothing else.
const SessionPage = lazy(async () => ({ default: (await import('../session/SessionPage.tsx')).SessionPage }));
const ActivityPage = lazy(async () => ({ default: (await import('../activity/ActivityPage.tsx')).ActivityPage }));
const ScorePage = lazy(async () => ({ default: (await import('../score/ScorePage.tsx')).ScorePage }));
const ReplayPage = lazy(async () => ({ default: (await import('../replay/ReplayPage.tsx')).ReplayPage }));
const JobsPage = lazy(async () => ({ default: (await import('../jobs/JobsPage.tsx')).JobsPage }));
const EditorPage = lazy(async () => ({ default: (await import('../editor/EditorPage.tsx')).EditorPage }));
const DataPage = lazy(async () => ({ default: (await import('../data/DataPage.tsx')).DataPage }));
const SettingsPage = lazy(async () => ({ default: (await import('../settings/SettingsPage.tsx')).SettingsPage }));

export function pageAt([section, first, second]: string[]): ReactNode {
  switch (section) {
    case 'session':
      return first && second ? <SessionPage key={first + second} job={first} session_date={second} /> : <Overview />;
    case 'activity':
      return <ActivityPage />;
    case 'score':
      return <ScorePage job={first} record={second} />;
    case 'replay':
      return <ReplayPage />;
    case 'jobs':
      return first ? <EditorPage key={second} editing={second} /> : <JobsPage />;
    case 'data':
      return <DataPage />;
    case 'settings':
      return <SettingsPage />;
    default:
      return <Overview />;
  }
}
