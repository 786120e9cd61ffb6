// Usage: node scripts/run.js TASK [ARGS...]
// Finds a Node that is new enough and installs the dependencies, then runs scripts/TASK.ts on it.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import {
  announce,
  installFromCondaForge,
  needMicromamba,
  putFirstOnPath,
  root,
  run,
  toolchain,
} from './toolchain/programs.js';

const onWindows = process.platform === 'win32';

/** The scripts and tests are TypeScript that Node runs as it is, which it does from 22.18. */
function findNode() {
  if (process.features.typescript && Number(process.versions.napi) >= 10) return process.execPath;
  const prefix = join(toolchain, 'node');
  const node = join(prefix, onWindows ? 'node.exe' : 'bin/node');
  if (!existsSync(node)) {
    const tooOld = `Node ${process.versions.node} is too old to build Nightdesk.`;
    needMicromamba(`${tooOld} Install Node 22.18 or later.`);
    announce(`${tooOld} Fetching Node 24 from conda-forge into .toolchain.`);
    installFromCondaForge(prefix, ['nodejs=24']);
  }
  return node;
}

/** @typedef {{ version: string, optional?: boolean, os?: string[], cpu?: string[], libc?: string[] }} Locked */

/** @type {(lockfile: string) => Record<string, Locked>} */
function packagesIn(lockfile) {
  const path = join(root, lockfile);
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')).packages : {};
}

/** An install under an old Node leaves out the optional binaries that ask for a newer one. @param {Locked} locked */
function isNeededHere({ optional, os, cpu, libc }) {
  return !optional || (os?.includes(process.platform) && cpu?.includes(process.arch) && !libc?.includes('musl'));
}

function installDependencies() {
  const installed = packagesIn('node_modules/.package-lock.json');
  const upToDate = Object.entries(packagesIn('package-lock.json')).every(
    ([path, locked]) => path === '' || !isNeededHere(locked) || installed[path]?.version === locked.version,
  );
  if (upToDate) return;
  announce('Installing the dependencies.');
  // No dependency needs its install script, and ours would come back here. The rest overrides what an outer npm sets.
  const flags = '--no-save --ignore-scripts --no-audit --no-fund --include=dev --global=false --dry-run=false';
  run(`npm install ${flags} --prefix .`, [], { shell: true, stdio: ['inherit', 2, 2] });
}

const [task, ...args] = process.argv.slice(2);
const node = findNode();
putFirstOnPath(dirname(node));
installDependencies();
putFirstOnPath(join(root, 'node_modules', '.bin'));
run(node, [join(root, 'scripts', `${task}.ts`), ...args]);
