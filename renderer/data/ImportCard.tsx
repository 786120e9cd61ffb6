import { useMutation } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Input as InputOf } from '#shared/operations.ts';
import type { ImportReport } from '#shared/score.ts';
import { scoreHref } from '../app/route.ts';
import { count, NO_VALUE, plural } from '../format/numbers.ts';
import { DATE_ORDERS } from '../format/words.ts';
import { JobSelect } from '../jobs/JobSelect.tsx';
import { Button } from '../ui/Button.tsx';
import { Input, Select } from '../ui/fields.tsx';
import { Card, Fold } from '../ui/layout.tsx';
import { PathInput } from '../ui/PathInput.tsx';
import { Table } from '../ui/Table.tsx';
import { ErrorNotice, Notice } from '../ui/tones.tsx';

type Request = InputOf<'data.import'> & { job: string };

const FIELDS = {
  session_date: 'Date',
  decision: 'Decision',
  reason: 'Reason',
  confidence: 'Confidence',
  model: 'Model',
  written_at: 'Time written',
};
const LEFT_OUT_SHOWN = 50;

/** An import cannot be taken back, so it is offered only after a dry run of the very same request. */
export function ImportCard({ firstJob }: { firstJob: string }): ReactNode {
  const [request, setRequest] = useState<Request>({ job: firstJob, path: '' });
  const run = useMutation({ mutationFn: (dry_run: boolean) => nightdesk.data.import({ ...request, dry_run }) });
  const change = (part: Partial<Request>): void => {
    setRequest({ ...request, ...part });
    run.reset();
  };
  const rename = (field: string, name: string): void =>
    change({
      fields: Object.fromEntries(Object.entries({ ...request.fields, [field]: name }).filter(([, theirs]) => theirs)),
    });
  const ready = run.data?.dry_run ? run.data.imported : 0;
  return (
    <Card title="Import" note="Past decisions are marked and scored apart. They fire no action and erase no miss.">
      <div className="fields">
        <PathInput
          label="Decision log"
          hint="JSON, JSON Lines or CSV, or a folder of them."
          accepts={['file', 'folder']}
          value={request.path}
          onChange={(path) => change({ path })}
        />
      </div>
      <div className="toolbar">
        <JobSelect value={request.job} onChange={(job) => change({ job })} />
        <Select
          label="Order of dates"
          options={DATE_ORDERS}
          value={request.date_order ?? ''}
          onChange={(order) => change({ date_order: order || undefined })}
        />
        <Input
          label="Encoding"
          placeholder="utf-8"
          value={request.encoding ?? ''}
          onChange={(name) => change({ encoding: name || undefined })}
        />
      </div>
      <Fold label="The log has its own field names">
        <div className="fields thirds">
          {Object.entries(FIELDS).map(([field, label]) => (
            <Input
              key={field}
              label={`${label} is called`}
              placeholder={field}
              value={request.fields?.[field] ?? ''}
              onChange={(name) => rename(field, name)}
            />
          ))}
        </div>
      </Fold>
      <div className="row">
        <Button disabled={!request.path} busy={run.isPending} onClick={() => run.mutate(true)}>
          Dry run
        </Button>
        {ready > 0 && (
          <Button look="primary" icon={Download} onClick={() => run.mutate(false)}>
            Import {plural(ready, 'decision')}
          </Button>
        )}
      </div>
      {run.data && <Report report={run.data} job={request.job} />}
      <ErrorNotice error={run.error} />
    </Card>
  );
}

function Report({
  report: { dry_run, rows, imported, left_out },
  job,
}: {
  report: ImportReport;
  job: string;
}): ReactNode {
  const tally = `${count(imported)} of ${plural(rows, 'row')}`;
  return (
    <>
      {dry_run ? (
        <Notice tone={imported > 0 ? 'neutral' : 'warn'}>{tally} would be imported. Nothing has changed yet.</Notice>
      ) : (
        <Notice tone="good">
          Imported {tally}. <a href={scoreHref(job, 'imported')}>See their score</a>
        </Notice>
      )}
      {left_out.length > 0 && (
        <div className="boxed">
          <Table text={['Left out', 'Date', 'Why']}>
            {left_out.slice(0, LEFT_OUT_SHOWN).map(({ where, session_date, why }) => (
              <tr key={where}>
                <td className="prose">{where}</td>
                <td className="nowrap">{session_date ?? NO_VALUE}</td>
                <td className="prose">{why}</td>
              </tr>
            ))}
          </Table>
        </div>
      )}
      {left_out.length > LEFT_OUT_SHOWN && <small>And {count(left_out.length - LEFT_OUT_SHOWN)} more.</small>}
    </>
  );
}
