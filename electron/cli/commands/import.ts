import { call, UserError } from '#core';
import type { Input } from '#shared/operations.ts';
import type { ImportReport } from '#shared/score.ts';
import { chosenJob, type JobOption, withDesk } from '../desk.ts';
import { printResult } from '../output.ts';

const LEFT_OUT_PRINTED = 20;

interface Options extends JobOption {
  dryRun?: boolean;
  map?: string[];
  dateOrder?: Input<'data.import'>['date_order'];
  encoding?: string;
  json?: boolean;
}

export async function importLog(path: string, options: Options): Promise<void> {
  const { dryRun: dry_run, dateOrder: date_order, encoding, map = [] } = options;
  const request = {
    job: chosenJob(options),
    path,
    dry_run,
    date_order,
    encoding,
    fields: Object.fromEntries(map.map(pairOf)),
  };
  const report = await withDesk((desk) => call(desk, 'data.import', request));
  printResult(options, report, () => reportLines(report));
}

function pairOf(mapping: string): [string, string] {
  const [, field, name] = /^([^=]+)=(.+)$/.exec(mapping) ?? [];
  if (field && name) return [field, name];
  throw new UserError(`--map takes our field and the log's name for it, such as decision=call, not "${mapping}".`);
}

function reportLines({ dry_run, rows, imported, left_out }: ImportReport): string[] {
  const unprinted = left_out.length - LEFT_OUT_PRINTED;
  return [
    dry_run
      ? `${imported} of ${rows} rows would be imported. Nothing has changed.`
      : `Imported ${imported} of ${rows} rows.`,
    ...left_out.slice(0, LEFT_OUT_PRINTED).map(({ where, why }) => `  Left out ${where}: ${why}`),
    ...(unprinted > 0 ? [`  And ${unprinted} more; --json lists them all.`] : []),
    ...(imported > 0 && !dry_run ? ['"nightdesk score --record imported" scores them.'] : []),
  ];
}
