// Run under strace by writes.ts. The lines it prints mark where each kind of write begins and ends.
import { writeSync } from 'node:fs';
import { decisionFor } from './records.ts';
import { bareSqlite, JOBS, nightdesk, openWorkflow, type Writer } from './writers.ts';

const DATE = '2026-06-01';
const writers: Record<string, Writer> = {
  bare: bareSqlite(),
  nightdesk: await nightdesk(DATE),
  openworkflow: await openWorkflow(),
};

for (const [name, writer] of Object.entries(writers)) {
  await writer.openNight?.(DATE);
  for (const kind of ['first', 'repeat']) {
    writeSync(1, `begin ${name} ${kind}\n`);
    for (let job = 0; job < JOBS; job++) await writer.write(`job-${job}`, decisionFor(DATE, job));
    writeSync(1, 'end\n');
  }
  await writer.close();
}
