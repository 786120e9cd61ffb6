import type { ReactNode } from 'react';
import type { Output } from '#shared/operations.ts';
import { href } from '../app/route.ts';
import { Unattended } from '../settings/Unattended.tsx';
import { Card, Page } from '../ui/layout.tsx';
import { ExternalCommands } from './ExternalCommands.tsx';
import { Windows } from './Windows.tsx';

interface SavedProps {
  jobs: Output<'job.add'>[];
  verb: 'added' | 'saved';
  offerUnattended: boolean;
}

/** What was stored, and what it means in practice. */
export function Saved({ jobs, verb, offerUnattended }: SavedProps): ReactNode {
  return (
    <Page
      narrow
      title={jobs.length === 1 ? `Job ${verb}` : `${jobs.length} jobs ${verb}`}
      note="Nightdesk goes on in the tray when you close this window."
      actions={
        <a className="button primary" href={href('/')} ref={takeFocus}>
          Go to the Overview
        </a>
      }
    >
      {offerUnattended && <Unattended />}
      {jobs.map(({ job, outlook }) => (
        <Card key={job.id} title={`Next windows of ${job.id}`} flush>
          <Windows outlook={outlook} zone={job.timezone} />
          {job.agent.kind === 'external' && (
            <div className="lines">
              <ExternalCommands job={job.id} />
            </div>
          )}
        </Card>
      ))}
    </Page>
  );
}

/** The form that held the focus has gone. */
function takeFocus(link: HTMLElement | null): void {
  link?.focus();
}
