// npm start: the app or, where there is no display, the demo in the terminal.
import { build, cliBundle } from './toolchain/bundles.ts';
import { provideElectron, sandboxFlags } from './toolchain/electron.ts';
import { announce, root, run } from './toolchain/programs.js';

await build();
if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
  announce('There is no display, so here is the demo in the terminal.');
  run(process.execPath, [cliBundle, 'demo']);
} else {
  run(provideElectron().program, [root, ...sandboxFlags(), ...process.argv.slice(2)]);
}
