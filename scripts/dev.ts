// npm run dev: a change under renderer/ reloads the window, and any other restarts the app.
import { watch } from 'node:fs';
import { join } from 'node:path';
import { _electron, type ElectronApplication } from '@playwright/test';
import { build } from './toolchain/bundles.ts';
import { provideElectron } from './toolchain/electron.ts';
import { announce, root, toolchain } from './toolchain/programs.js';

const SAVES_SETTLE_MS = 100;

// Work in progress is kept away from the real record, unless the developer asks for it.
process.env.NIGHTDESK_HOME ||= join(toolchain, 'dev-home');
const executablePath = provideElectron().program;
const changed = new Set<string>();
let app: ElectronApplication | undefined;

async function apply(): Promise<void> {
  const windowOnly = app && changed.size === 1 && changed.has('renderer');
  changed.clear();
  if (windowOnly) {
    await build('renderer');
    await app?.windows()[0]?.reload();
    return announce('Reloaded the window.');
  }
  await build();
  await app?.close();
  app = await _electron.launch({ executablePath, args: [root], colorScheme: null });
  app.process().stderr?.pipe(process.stderr);
  announce(`Started on ${process.env.NIGHTDESK_HOME}. Press Ctrl+C to stop.`);
}

let queue = apply();
let timer: NodeJS.Timeout | undefined;
for (const folder of ['electron', 'shared', 'renderer']) {
  watch(join(root, folder), { recursive: true }, () => {
    changed.add(folder);
    clearTimeout(timer);
    timer = setTimeout(() => {
      queue = queue.then(apply).catch(console.error);
    }, SAVES_SETTLE_MS);
  });
}
