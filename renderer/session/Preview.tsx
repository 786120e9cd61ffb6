import { type UseMutationResult, useMutation, useQuery } from '@tanstack/react-query';
import { Square } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Preview } from '#shared/reply.ts';
import { Button } from '../ui/Button.tsx';
import { LongText } from '../ui/LongText.tsx';
import { Code } from '../ui/layout.tsx';
import { ErrorNotice, Notice } from '../ui/tones.tsx';
import { DecisionText } from './Outcome.tsx';
import { Transcript } from './Transcript.tsx';

type Asking = Pick<UseMutationResult<Preview>, 'isPending' | 'data' | 'error'>;

/** A preview's progress, and then its answer. */
export function PreviewResult({ job, preview }: { job: string; preview: Asking }): ReactNode {
  if (preview.isPending) return <PreviewProgress job={job} />;
  if (!preview.data) return <ErrorNotice error={preview.error} />;
  const { decision, message } = preview.data;
  return (
    <div className="stack tight">
      {decision && <DecisionText decision={decision} />}
      <Notice tone={decision ? 'neutral' : 'bad'}>
        <LongText text={message} />
      </Notice>
      <Transcript texts={preview.data} />
    </div>
  );
}

function PreviewProgress({ job }: { job: string }): ReactNode {
  const cancel = useMutation({ mutationFn: () => nightdesk.run.cancel({ job }) });
  const output = useQuery({
    queryKey: ['preview output', job],
    queryFn: () => nightdesk.run.previewOutput({ job }),
    refetchInterval: 500,
    gcTime: 0,
  });
  return (
    <div className="stack tight">
      <Notice tone="busy">
        <div className="row">
          <span className="grow">Asking the agent…</span>
          <Button small icon={Square} onClick={() => cancel.mutate()}>
            Cancel
          </Button>
        </div>
      </Notice>
      {output.data && <Code>{output.data}</Code>}
      <ErrorNotice error={cancel.error} />
    </div>
  );
}
