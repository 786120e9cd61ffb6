import { useMutation } from '@tanstack/react-query';
import { Stethoscope } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Job } from '#shared/job.ts';
import { PreviewResult } from '../session/Preview.tsx';
import { Checks } from '../settings/Checks.tsx';
import { Button } from '../ui/Button.tsx';
import { Card } from '../ui/layout.tsx';
import { ErrorNotice, SimulatedBadge } from '../ui/tones.tsx';
import type { Editor } from './useEditor.ts';

export function TestCard({ editor }: { editor: Editor }): ReactNode {
  const preview = useMutation({ mutationFn: (job: Job) => nightdesk.run.preview({ spec: job }) });
  const doctor = useMutation({
    mutationFn: async () => {
      preview.reset();
      const job = await editor.insist();
      if (!job) return null;
      const checks = await nightdesk.doctor.run({ spec: job });
      if (job.agent.kind !== 'external') preview.mutate(job);
      return checks;
    },
  });
  const asked = preview.variables;
  return (
    <Card
      title="Try it first"
      actions={
        <Button small icon={Stethoscope} busy={doctor.isPending || preview.isPending} onClick={() => doctor.mutate()}>
          Test
        </Button>
      }
    >
      {doctor.data ? (
        <Checks checks={doctor.data} />
      ) : (
        <p className="quiet">Checks the set-up and asks the agent once. Nothing is recorded and no action fires.</p>
      )}
      <ErrorNotice error={doctor.error} />
      {asked && (
        <div className="stack tight">
          <h3 className="row">
            Preview for {asked.symbol} {asked.prices.kind === 'sample' && <SimulatedBadge />}
          </h3>
          <PreviewResult job={asked.id} preview={preview} />
        </div>
      )}
    </Card>
  );
}
