import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, openSync, readFileSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, dirname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { defaultHome, Fault, UserError } from '#core';
import { print } from '../output.ts';

/** A missing library or a refused sandbox ends Electron well within this. */
const WATCH_MS = 2000;

/** Leaves the app running on its own, so that closing the terminal does not stop the scheduler. */
export async function app(options: { hidden?: boolean }): Promise<void> {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    throw new UserError('There is no display for the app. Run "nightdesk daemon", and look at "nightdesk status".');
  }
  const [program, ...args] = appCommand();
  if (options.hidden) args.push('--hidden');
  // Chromium refuses to start its sandbox as root.
  if (process.getuid?.() === 0) args.push('--no-sandbox');

  const output = join(defaultHome(), 'logs', 'launch.log');
  mkdirSync(dirname(output), { recursive: true, mode: 0o700 });
  const PATH = [dirname(process.execPath), process.env.PATH].join(delimiter);
  const child = spawn(program, args, {
    detached: true,
    stdio: ['ignore', 'ignore', openSync(output, 'w')],
    // The app looks on its PATH for the Node that runs this command.
    env: { ...process.env, ...(process.versions.electron ? { ELECTRON_RUN_AS_NODE: undefined } : { PATH }) },
  });
  const [code] = await Promise.race([once(child, 'exit'), delay(WATCH_MS, [0], { ref: false })]);
  child.unref();
  if (code !== 0) throw new Fault(`The app could not start:\n${readFileSync(output, 'utf8').trim()}`);
  print('Nightdesk is running. It stays in the tray when its window is closed.');
}

function appCommand(): [string, ...string[]] {
  if (process.versions.electron) return [process.execPath];
  const root = join(realpathSync(process.argv[1] as string), '..', '..', '..');
  return [electronOf(root), root];
}

function electronOf(root: string): string {
  try {
    // Outside Electron, its package downloads the binary if need be and answers with its path.
    const program: string = createRequire(join(root, 'package.json'))('electron');
    if (!existsSync(program)) throw new Error(`${program} does not exist.`);
    return program;
  } catch (cause) {
    throw new Fault(
      'The app needs Electron, which could not be found or downloaded. Try again online, set ELECTRON_MIRROR to a ' +
        'mirror you can reach, or set ELECTRON_OVERRIDE_DIST_PATH to an unpacked Electron 41 or later. ' +
        'Every other command works without it.',
      { cause },
    );
  }
}
