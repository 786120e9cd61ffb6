import { chmodSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { BIN, liveWindow, nightdeskIn } from '../support/nightdesk.ts';
import { onLinux } from '../support/platform.ts';

const ANSWER = `console.log(JSON.stringify({ decision: 'buy', reason: 'Because', confidence: 0.6 }));`;
const WRITE_FOR_ITSELF = `
  const nightdesk = (...args) => child_process.execFileSync(process.execPath, [${JSON.stringify(BIN)}, ...args], { encoding: 'utf8' });
  const { session } = JSON.parse(nightdesk('context'));
  if (session.can_write) console.log(nightdesk('write', '--decision', 'sell', '--reason', 'By itself', '--confidence', '0.7'));`;
const HANG_WITH_A_CHILD = `
  const child = child_process.spawn(process.execPath, ['-e', 'setTimeout(() => {}, 1e5)'], { detached: true });
  fs.writeFileSync('pids', process.pid + ' ' + child.pid);
  setTimeout(() => {}, 1e5);`;
const patiently = { timeout: 30_000 };

/** Each call of the agent runs the next script, or the last one again. */
async function withAgent(scripts: string[], job: object = {}, window: Parameters<typeof liveWindow>[0] = {}) {
  const nightdesk = nightdeskIn();
  const file = (name: string) =>
    existsSync(join(nightdesk.home, name)) ? readFileSync(join(nightdesk.home, name), 'utf8') : '';
  const code = `fs.appendFileSync('calls', '.'); const scripts = ${JSON.stringify(scripts)};
    eval(scripts[fs.readFileSync('calls').length - 1] ?? scripts.at(-1));`;
  const { date, times } = liveWindow(window);
  await nightdesk.addJob({ ...times, agent: { kind: 'command', argv: [process.execPath, '-e', code] }, ...job });
  const kinds = async () => (await nightdesk.list('events')).map((event: { kind: string }) => event.kind);
  const survivors = () =>
    file('pids')
      .split(' ')
      .filter((pid) => existsSync(`/proc/${pid}/cwd`));
  return { ...nightdesk, date, file, kinds, survivors, calls: () => file('calls').length };
}

test('the agent gets the context on stdin and its session in the environment, in the folder where it was added', async () => {
  const { json, file, home, date } = await withAgent([
    `fs.writeFileSync('seen', JSON.stringify({ context: JSON.parse(fs.readFileSync(0)), env: process.env })); ${ANSWER}`,
  ]);
  expect(await json(['run'], { cwd: '/' })).toMatchObject({ outcome: 'written', session_date: date });
  expect(JSON.parse(file('seen'))).toMatchObject({
    context: { job: 'spy', session: { date, can_write: true } },
    env: { NIGHTDESK_HOME: home, NIGHTDESK_JOB: 'spy', NIGHTDESK_SESSION: date, PYTHONUTF8: '1' },
  });
});

onLinux('a daemon, two ticks, a forced run and a plain run all at once pay for one call', async () => {
  const { start, calls, list } = await withAgent([`setTimeout(() => { ${ANSWER} }, 1500);`]);
  const daemon = start(['daemon']);
  const ended = await Promise.all([['tick'], ['tick'], ['run', '--force'], ['run']].map((args) => start(args)));
  expect(ended.map(({ exitCode }) => exitCode)).toEqual([0, 0, 0, 0]);
  await vi.waitFor(async () => expect(await list('decisions')).toHaveLength(1), patiently);
  daemon.kill();
  expect((await daemon).exitCode).toBe(0);
  expect(calls()).toBe(1);
});

test('a daemon notices a new job, and runs it at its opening', async () => {
  const { start, addJob, list } = nightdeskIn();
  void start(['daemon']);
  const { outlook } = await addJob(liveWindow({ opensIn: 5 }).times);
  const decisions = await vi.waitUntil(
    async () => ((await list('decisions')).length > 0 ? list('decisions') : null),
    patiently,
  );
  expect(decisions).toMatchObject([{ source: 'scheduler' }]);
  expect(decisions[0].written_at >= outlook.windows[0].opens_at).toBe(true);
});

onLinux('a daemon that stands still across the opening, as a sleeping laptop does, still runs once', async () => {
  const { start, json, calls, list } = await withAgent([ANSWER], {}, { opensIn: 4 });
  const daemon = start(['daemon']);
  await vi.waitUntil(async () => (await json(['status', '--json'])).scheduler.alive, patiently);
  daemon.kill('SIGSTOP');
  await new Promise((resolve) => setTimeout(resolve, 7000));
  daemon.kill('SIGCONT');
  await vi.waitFor(async () => expect(await list('decisions')).toHaveLength(1), patiently);
  expect(calls()).toBe(1);
});

onLinux(
  'after a crash the first run shows as interrupted, its agent is stopped, and a second run decides',
  async () => {
    const { start, file, kinds, survivors } = await withAgent([HANG_WITH_A_CHILD, ANSWER]);
    const crashing = start(['run']);
    await vi.waitUntil(() => file('pids'), patiently);
    crashing.kill('SIGKILL');
    await crashing;
    expect(survivors()).toHaveLength(2);
    await start(['tick']);
    expect(await kinds()).toEqual(['job_added', 'run_started', 'run_interrupted', 'run_started', 'written']);
    expect(survivors()).toEqual([]);
  },
);

onLinux('an agent that hangs is stopped at its timeout, children too, and tried again', async () => {
  const { json, file, survivors } = await withAgent([HANG_WITH_A_CHILD, ANSWER], { timeout: 3 });
  expect(await json(['run'])).toMatchObject({ outcome: 'failed', message: expect.stringMatching(/timeout.*may help/) });
  expect(file('pids')).not.toBe('');
  expect(survivors()).toEqual([]);
  expect((await json(['tick', '--json'], { at: '+5 minutes' })).at(-1).kind).toBe('written');
});

onLinux('Ctrl-C stops the agent and leaves the session open', async () => {
  const { start, file, kinds, survivors } = await withAgent([HANG_WITH_A_CHILD]);
  const running = start(['run']);
  await vi.waitUntil(() => file('pids'), patiently);
  running.kill('SIGINT');
  expect((await running).exitCode).toBe(1);
  expect(await kinds()).toEqual(['job_added', 'run_started', 'run_interrupted']);
  expect(survivors()).toEqual([]);
});

onLinux('an agent that exits 0 having written nothing: a failed run, a retry, and in the end a miss', async () => {
  const { start, calls, list } = await withAgent(['']);
  expect(await start(['run'])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/neither printed nor wrote/),
  });
  await start(['tick']);
  expect(calls()).toBe(1);
  await start(['tick'], { at: '+10 minutes' });
  await start(['tick'], { at: '+61 minutes' });
  expect(calls()).toBe(2);
  expect((await list('sessions'))[0]).toMatchObject({ status: 'missed', miss_cause: 'agent_failed' });
});

test('an agent that writes for itself leaves the live record untouched in a preview, and decides in a run', async () => {
  const { json, kinds } = await withAgent([WRITE_FOR_ITSELF]);
  expect(await json(['run', '--preview'])).toMatchObject({ outcome: 'preview', decision: { reason: 'By itself' } });
  expect(await kinds()).toEqual(['job_added']);
  expect(await json(['run'])).toMatchObject({ outcome: 'written', decision: { reason: 'By itself' } });
  expect(await kinds()).toEqual(['job_added', 'run_started', 'written']);
});

test("an agent's guarded order is not placed in a preview, and is placed in a run", async () => {
  const once = [
    BIN,
    'once',
    '--run',
    'tonight',
    '--step',
    'order',
    '--',
    process.execPath,
    '-e',
    "fs.appendFileSync('orders', '.')",
  ];
  const { json, file } = await withAgent([
    `child_process.execFileSync(process.execPath, ${JSON.stringify(once)}); ${ANSWER}`,
  ]);
  expect((await json(['run', '--preview'])).outcome).toBe('preview');
  expect(file('orders')).toBe('');
  await json(['run']);
  expect(file('orders')).toBe('.');
});

test("an outside scheduler's command gets the claim too", async () => {
  const { json, addJob } = nightdeskIn();
  await addJob({ ...liveWindow().times, agent: { kind: 'external' } });
  expect((await json(['run', '--', process.execPath, '-e', ANSWER])).outcome).toBe('written');
  expect((await json(['run', '--', 'never-started'])).outcome).toBe('duplicate');
});

onLinux(
  "an agent in a folder with spaces starts even on a desktop app's short PATH, and gets its arguments as text",
  async () => {
    const { json, addJob, home } = nightdeskIn();
    const folder = join(home, 'my tools');
    mkdirSync(folder);
    writeFileSync(
      join(folder, 'my agent'),
      `#!/bin/sh\necho "{\\"decision\\": \\"buy\\", \\"reason\\": \\"$1\\", \\"confidence\\": 1}"`,
    );
    chmodSync(join(folder, 'my agent'), 0o755);
    const agent = { kind: 'command', argv: ['my agent', '$(id) *'] };
    await addJob({ ...liveWindow().times, agent }, { env: { PATH: folder + delimiter + process.env.PATH } });
    expect(await json(['run'], { env: { PATH: '/usr/bin' } })).toMatchObject({ decision: { reason: '$(id) *' } });
  },
);

test('an agent that cannot start says why, at once', async () => {
  const { json, addJob } = nightdeskIn();
  await addJob({ ...liveWindow().times, agent: { kind: 'command', argv: ['no-such-agent'] } });
  expect((await json(['run'])).message).toMatch(/"no-such-agent" was not found.*will not help/);
  expect((await json(['status', '--json'])).alerts).toMatchObject([{ kind: 'blocked' }]);
});
