import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Job, type JobSpec, job } from '#shared/job.ts';
import { scratchFolder } from '../../support/folders.ts';

export const SP500 = join(import.meta.dirname, '../../../node_modules/vega-datasets/data/sp500-2000.csv');

export function jobWith(fields: Partial<JobSpec> = {}): Job {
  return job.parse({ id: 'spy', symbol: 'SPY', calendar: 'XNYS', timezone: 'America/New_York', ...fields });
}

export function fileWith(content: string | Uint8Array, name = 'prices.csv') {
  const path = join(scratchFolder(), name);
  writeFileSync(path, content);
  return path;
}
