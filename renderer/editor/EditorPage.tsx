import './editor.css';
import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { Output } from '#shared/operations.ts';
import { secretsNamedBy } from '#shared/secrets.ts';
import { desktopQuery, statusQuery } from '../app/queries.ts';
import { href } from '../app/route.ts';
import { ownZone } from '../format/times.ts';
import { SecretLines } from '../settings/Secrets.tsx';
import { Button } from '../ui/Button.tsx';
import { Card, Page } from '../ui/layout.tsx';
import { Loaded } from '../ui/states.tsx';
import { ErrorNotice, Notice } from '../ui/tones.tsx';
import { AgentCard } from './AgentCard.tsx';
import { type Draft, FormContext, specsOf } from './draft.ts';
import { PricesCard } from './PricesCard.tsx';
import { Saved } from './Saved.tsx';
import { ScheduleCard } from './ScheduleCard.tsx';
import { ActionsCard, AlertsCard } from './TargetCards.tsx';
import { TestCard } from './TestCard.tsx';
import { type Editor, useEditor } from './useEditor.ts';
import { Windows } from './Windows.tsx';

export function EditorPage({ editing }: { editing?: string }): ReactNode {
  return editing ? <EditJob id={editing} /> : <NewJob />;
}

function EditJob({ id }: { id: string }): ReactNode {
  // Never from the cache: saving an old copy would undo a change made since.
  const stored = useQuery({ queryKey: ['job', id], queryFn: () => nightdesk.job.get({ job: id }), gcTime: 0 });
  return <Loaded query={stored}>{({ job }) => <JobForm initial={job} editing={id} />}</Loaded>;
}

function NewJob(): ReactNode {
  const blank = {
    symbol: '',
    run_at: '22:00',
    deadline: '23:59',
    timezone: ownZone(),
    prices: { kind: 'yahoo' },
    agent: { kind: 'rule' },
  };
  return <JobForm initial={blank} />;
}

function JobForm({ initial, editing }: { initial: Draft; editing?: string }): ReactNode {
  const editor = useEditor(initial, editing);
  const jobCount = useQuery(statusQuery).data?.jobs.length;
  const [isFirst] = useState(jobCount === 0);
  const inDemo = useQuery(desktopQuery).data?.demo;
  const specs = specsOf(editor.form.draft);
  const save = useMutation({
    mutationFn: async () => {
      if (!(await editor.insist())) return null;
      const saved: Output<'job.add'>[] = [];
      for (const spec of specs)
        saved.push(await (editing ? nightdesk.job.edit({ job: editing, spec }) : nightdesk.job.add({ spec })));
      return saved;
    },
  });
  if (save.data) {
    return <Saved jobs={save.data} verb={editing ? 'saved' : 'added'} offerUnattended={isFirst && !inDemo} />;
  }
  const job = editor.review?.job;
  const secrets = job ? secretsNamedBy(job) : [];
  return (
    <FormContext value={editor.form}>
      <Page
        title={editing ? `Edit ${editing}` : 'Add a job'}
        note={inDemo && 'This job belongs to the demo, and goes when you leave it.'}
      >
        <div className="columns">
          <div className="stack editor">
            <ScheduleCard editing={Boolean(editing)} />
            <AgentCard jobId={job?.id} />
            <PricesCard />
            <ActionsCard />
            <AlertsCard />
          </div>
          <div className="stack editor-side">
            <div className="row">
              <Button look="primary" busy={save.isPending} onClick={() => save.mutate()}>
                {editing ? 'Save changes' : specs.length > 1 ? `Add ${specs.length} jobs` : 'Add job'}
              </Button>
              <a className="button" href={href('/jobs')}>
                Cancel
              </a>
            </div>
            <Problems editor={editor} />
            <ErrorNotice error={save.error} />
            {secrets.length > 0 && (
              <Card title="Secrets" note="Kept in the system's keychain" flush>
                <SecretLines names={secrets} />
              </Card>
            )}
            <TestCard editor={editor} />
            <NextWindows editor={editor} />
          </div>
        </div>
      </Page>
    </FormContext>
  );
}

/** Every problem, since one may lie in a field that is out of sight or that the form does not show. */
function Problems({ editor: { review, insisted } }: { editor: Editor }): ReactNode {
  if (!insisted || !review?.problems.length) return null;
  return (
    <Notice tone="bad" title="Not ready yet">
      {review.problems.map(({ field, message }) => (
        <p key={field + message}>
          <code>{field}</code> {message}
        </p>
      ))}
    </Notice>
  );
}

function NextWindows({ editor: { review } }: { editor: Editor }): ReactNode {
  return (
    <Card title="Next windows" note={review?.job?.symbol} flush>
      {review?.job && review.outlook ? (
        <Windows outlook={review.outlook} zone={review.job.timezone} />
      ) : (
        <p className="card-body quiet">They are spelled out here as soon as the job is complete.</p>
      )}
    </Card>
  );
}
