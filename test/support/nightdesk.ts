// The built `nightdesk` command, as a real process with a data folder of its own.
import { join } from 'node:path';
import { execa, type Options } from 'execa';
import { onTestFinished } from 'vitest';
import { scratchFolder } from './folders.ts';

export const BIN = join(import.meta.dirname, '../../dist/cli/nightdesk.cjs');

/** The times of a job whose window opened a moment ago, or opens in `opensIn` seconds, on the real clock. */
export function liveWindow({ opensIn = -5, closesIn = 3600 } = {}) {
  const at = (seconds: number) => new Date(Date.now() + seconds * 1000).toISOString();
  const opens = at(opensIn);
  const times = {
    calendar: 'daily',
    timezone: 'UTC',
    run_at: opens.slice(11, 19),
    deadline: at(closesIn).slice(11, 19),
  };
  return { date: opens.slice(0, 10), times };
}

export function nightdeskIn(home = scratchFolder(), env: Record<string, string> = {}) {
  /** `at` starts the process's clock at that instant, through faketime. */
  function start(args: string[], { at, ...options }: Options & { at?: string } = {}) {
    const clock = at ? ['faketime', '--exclude-monotonic', at] : [];
    const [program = '', ...rest] = [...clock, process.execPath, BIN, ...args];
    const child = execa(program, rest, {
      cwd: home,
      reject: false,
      maxBuffer: 1e9,
      ...(options.input === undefined && { stdin: 'ignore' }),
      ...options,
      env: { NIGHTDESK_HOME: home, ...env, ...options.env },
    } as { reject: false });
    onTestFinished(() => void child.kill());
    return child;
  }
  const json = async (...given: Parameters<typeof start>) => {
    const { stdout, stderr, exitCode } = await start(...given);
    if (!stdout) throw new Error(`nightdesk ${given[0].join(' ')} exited ${exitCode}: ${stderr}`);
    return JSON.parse(stdout);
  };
  return {
    home,
    start,
    json,
    list: (table: string, options?: Parameters<typeof start>[1]) => json([table, '--json'], options),
    addJob: (job: object, options?: Parameters<typeof start>[1]) =>
      json(['job', 'add', '--file', '-', '--json'], {
        input: JSON.stringify({ symbol: 'SPY', prices: { kind: 'sample' }, ...job }),
        ...options,
      }),
  };
}
