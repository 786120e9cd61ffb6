import { chmodSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { BIN, liveWindow, nightdeskIn } from '../support/nightdesk.ts';
import { onLinux } from '../support/platform.ts';

const EXAMPLES = join(import.meta.dirname, '../../examples');
const env = { PYTHONDONTWRITEBYTECODE: '1' };

onLinux('the example job runs the example agent on its night', async () => {
  const { json, list } = nightdeskIn(undefined, env);
  await json(['job', 'add', '--file', 'job.json', '--json'], { cwd: EXAMPLES, at: '2026-06-01 16:00Z' });
  await json(['tick', '--json'], { at: '2026-06-02 02:00Z' });
  expect(await list('decisions')).toMatchObject([
    { session_date: '2026-06-01', reason: expect.stringMatching(/in 20 days/) },
  ]);
});

onLinux('the external example writes once, however often it is started', async () => {
  const { home, addJob, list } = nightdeskIn();
  await addJob({ ...liveWindow().times, agent: { kind: 'external' } });
  writeFileSync(join(home, 'nightdesk'), `#!/bin/sh\nexec "${process.execPath}" "${BIN}" "$@"`);
  chmodSync(join(home, 'nightdesk'), 0o755);
  const start = () =>
    execa('python3', [join(EXAMPLES, 'external_agent.py')], {
      env: { ...env, NIGHTDESK_HOME: home, PATH: home + delimiter + process.env.PATH },
    });
  expect((await start()).stdout).toMatch(/^Recorded/);
  expect((await start()).stdout).toMatch(/is recorded\. Nothing to do/);
  expect(await list('decisions')).toMatchObject([{ model: 'momentum-20' }]);
});
