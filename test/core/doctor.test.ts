import { closeSync, openSync, rmSync, statSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/folders.ts';
import { nightWithJob, openNight } from '../support/night.ts';

async function failures(night: ReturnType<typeof openNight>) {
  return (await night.call('doctor.run'))
    .filter((check) => !check.ok)
    .map(({ name, message, fix }) => `${name}: ${message} ${fix}`);
}

test('a healthy job fails only for want of a scheduler', async () => {
  expect(await failures(await nightWithJob())).toEqual([expect.stringMatching(/^scheduler: .*nightdesk daemon/)]);
});

test('names a missing program, a missing secret and stale or missing prices, each with its fix', async () => {
  const path = join(scratchFolder(), 'spy.csv');
  writeFileSync(path, 'Date,Open,High,Low,Close\n2026-05-26,1,1,1,1\n2026-05-27,1,1,1,1\n');
  const agent = { kind: 'command', argv: ['no-such-program'], secrets: ['NIGHTDESK_TEST_KEY'] };
  const night = await nightWithJob({ agent, prices: { kind: 'csv', path } });
  expect((await failures(night)).slice(1)).toEqual([
    expect.stringMatching(/^agent: .*no-such-program.*full path/),
    expect.stringMatching(/^secret: .*nightdesk secret set NIGHTDESK_TEST_KEY/),
    expect.stringMatching(/^prices: .*no bar for 2026-05-29/),
  ]);
  rmSync(path);
  expect((await failures(night)).at(-1)).toMatch(/^prices: .*spy\.csv/);
});

test('finds damage deep in the database', async () => {
  const night = await nightWithJob();
  await night.tick('2027-06-01 12:00');
  night.desk.close();
  const { path } = night.desk.store;
  const file = openSync(path, 'r+');
  writeSync(file, Buffer.alloc(4096, 0xab), 0, 4096, statSync(path).size - 4096);
  closeSync(file);
  expect(await failures(openNight({ home: night.desk.home }))).toEqual([
    expect.stringMatching(/^database: .*damaged.*backups/s),
  ]);
});
