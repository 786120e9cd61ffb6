// npm run bench [-- SECTION...]: measures Nightdesk beside its peers and its floors, in one run. Linux only.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { provideElectron } from './toolchain/electron.ts';
import {
  announce,
  installFromCondaForge,
  needMicromamba,
  putFirstOnPath,
  root,
  run,
  toolchain,
} from './toolchain/programs.js';
import { installSystemPackages } from './toolchain/system.ts';
import { provideTestTools } from './toolchain/test-tools.ts';

provideElectron();
provideTestTools();
installSystemPackages({ strace: 'strace' });

const postgres = join(toolchain, 'postgres');
if (!existsSync(postgres)) {
  needMicromamba(`The benchmark needs Postgres in ${postgres}.`);
  announce('Fetching Postgres from conda-forge into .toolchain.');
  installFromCondaForge(postgres, ['postgresql']);
}
putFirstOnPath(join(postgres, 'bin'));

const peers = join(root, 'test', 'bench', 'peers');
if (!existsSync(join(peers, 'node_modules'))) run('npm', ['ci', '--ignore-scripts', '--prefix', peers]);
run(process.execPath, ['scripts/build.ts']);
run(process.execPath, ['--no-deprecation', 'test/bench/main.ts', ...process.argv.slice(2)]);
