import { join } from 'node:path';
import which from 'which';
import { announce, installFromCondaForge, needMicromamba, putFirstOnPath, toolchain } from './programs.js';
import { installSystemPackages, TEST_NEEDS } from './system.ts';

/** Debian has neither. */
const FROM_CONDA_FORGE = ['ntfy', 'actionlint'];

/** The tests that use these run on Linux only. */
export function provideTestTools(): void {
  if (process.platform !== 'linux') return;
  installSystemPackages(TEST_NEEDS);
  const prefix = join(toolchain, 'tools');
  putFirstOnPath(join(prefix, 'bin'));
  const missing = FROM_CONDA_FORGE.filter((name) => !which.sync(name, { nothrow: true })).join(' and ');
  if (!missing) return;
  needMicromamba(`The tests need ${missing} on the PATH.`);
  announce(`Fetching ${missing} from conda-forge into .toolchain.`);
  installFromCondaForge(prefix, FROM_CONDA_FORGE);
}
