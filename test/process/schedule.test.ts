// `nightdesk schedule`, against a stand-in for systemctl so that the developer's own timers are left alone.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratchFolder } from '../support/folders.ts';
import { liveWindow, nightdeskIn } from '../support/nightdesk.ts';

function withSystemd() {
  const folder = scratchFolder();
  const units = join(folder, 'systemd', 'user');
  mkdirSync(units, { recursive: true });
  const systemctl = (script: string) =>
    writeFileSync(join(folder, 'systemctl'), `#!/bin/sh\necho "$*" >> "${folder}/calls"\n${script}\n`, { mode: 0o755 });
  systemctl('');
  const cli = nightdeskIn(undefined, { XDG_CONFIG_HOME: folder, PATH: [folder, process.env.PATH].join(delimiter) });
  const unit = (ending: string) =>
    readFileSync(join(units, readdirSync(units).find((name) => name.endsWith(ending)) as string), 'utf8');
  return {
    ...cli,
    systemctl,
    unit,
    units: () => readdirSync(units),
    calls: () => readFileSync(join(folder, 'calls'), 'utf8'),
    check: async () =>
      (await cli.json(['doctor', '--json'])).find(({ name }: { name: string }) => name === 'system schedule'),
  };
}

describe.runIf(process.platform === 'linux')('schedule', () => {
  test('show changes nothing, install follows edits, and remove leaves nothing', async () => {
    const system = withSystemd();
    await system.addJob({ timezone: 'UTC' });
    expect(await system.json(['schedule', 'show', '--json'])).toMatchObject({ installed: false });
    expect(system.units()).toEqual([]);

    expect(await system.json(['schedule', 'install', '--json'])).toMatchObject({ installed: true, problem: null });
    expect(system.calls()).toMatch(/--user enable nightdesk-\w+\.timer/);
    expect(system.unit('wake.timer')).toContain('22:00:00 UTC');
    expect(await system.check()).toMatchObject({ ok: true });
    expect((await system.start(['doctor'])).exitCode).toBe(0);
    expect(await system.json(['status', '--json'])).toMatchObject({ level: 'ok', system_schedule: true });

    await system.start(['job', 'edit', 'spy', '--run-at', '21:15']);
    expect(system.unit('wake.timer')).toContain('21:15:00 UTC');

    await system.start(['schedule', 'remove']);
    expect(system.calls()).toContain('disable --now');
    expect(system.units()).toEqual([]);
    expect(await system.check()).toBeUndefined();
  });

  test('a tick brings the times up to date as a clock change nears', async () => {
    const system = withSystemd();
    const at = '2026-02-02 12:00:00 UTC';
    await system.addJob({ timezone: 'America/New_York' }, { at });
    await system.start(['schedule', 'install'], { at });
    expect(system.unit('wake.timer')).not.toContain('02:00:00 UTC');
    await system.start(['tick'], { at: '2026-03-05 12:00:00 UTC' });
    expect(system.unit('wake.timer')).toContain('Tue 02:00:00 UTC');
  });

  test('a refusal gives its cause and leaves nothing behind', async () => {
    const system = withSystemd();
    system.systemctl('echo "Failed to connect to bus" >&2; exit 1');
    const { exitCode, stderr } = await system.start(['schedule', 'install']);
    expect(exitCode).toBe(2);
    expect(stderr).toMatch(/Failed to connect to bus.*nightdesk daemon/s);
    expect(system.units()).toEqual([]);
  });

  test('where the user may not wake the computer, it installs and says so', async () => {
    const system = withSystemd();
    system.systemctl('case "$2 $3" in *wake.timer) exit 1;; esac');
    expect((await system.start(['schedule', 'install'])).stdout).toMatch(/^Installed:.*not set to wake/s);
  });

  test('an edit stands when the system refuses it, and doctor says that the schedule is behind', async () => {
    const system = withSystemd();
    await system.addJob({ timezone: 'UTC' });
    await system.start(['schedule', 'install']);
    system.systemctl('[ "$2" = is-active ]');
    const { exitCode, stderr } = await system.start(['job', 'edit', 'spy', '--run-at', '21:15']);
    expect(exitCode).toBe(0);
    expect(stderr).toContain('could not be brought up to date');
    expect(await system.check()).toMatchObject({ ok: false, fix: expect.stringContaining('schedule install') });
  });

  test('the registered command stays for a retry, and leaves once the night is decided', async () => {
    const system = withSystemd();
    const failed = join(system.home, 'failed-once');
    const script = `[ -e "$0" ] || { touch "$0"; exit 1; }; echo '{"decision":"buy","reason":"Again","confidence":0.6}'`;
    const agent = { kind: 'command', argv: ['sh', '-c', script, failed] };
    await system.addJob({ ...liveWindow({ closesIn: 120 }).times, agent });
    await system.start(['schedule', 'install']);

    const words = /ExecStart=(.*)/.exec(system.unit('.service'))?.[1]?.match(/"[^"]*"/g) ?? [];
    expect((await system.start(words.slice(2).map((word) => JSON.parse(word)))).exitCode).toBe(0);
    expect(existsSync(failed)).toBe(true);
    expect(await system.list('decisions')).toMatchObject([{ reason: 'Again' }]);
  });
});
