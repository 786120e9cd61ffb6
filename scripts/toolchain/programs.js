// Plain JavaScript with no dependencies: this runs before any are installed, on whatever Node the system has.
import { spawnSync } from 'node:child_process';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));
export const toolchain = join(root, '.toolchain');

/** @type {(message: string) => never} */
export const giveUp = (message) => {
  console.error(`\n${message}`);
  process.exit(1);
};

/** On stderr, since `npm pack` prints its result on stdout. @param {string} message */
export function announce(message) {
  console.error(`\n> ${message}`);
}

/**
 * Runs a program in the project's root. If it fails, this process ends with its exit code.
 * @param {string} program
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function run(program, args, options) {
  const { status, error } = spawnSync(program, args, { cwd: root, stdio: 'inherit', ...options });
  if (error) giveUp(`Could not start ${program}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/** @param {string} folder */
export function putFirstOnPath(folder) {
  process.env.PATH = `${folder}${delimiter}${process.env.PATH}`;
}

/** @param {string} otherwise What the user can do instead. */
export function needMicromamba(otherwise) {
  if (spawnSync('micromamba', ['--version']).status === 0) return;
  giveUp(`${otherwise}\nOr install micromamba and run this again: set-up then fetches it into .toolchain.`);
}

/**
 * @param {string} prefix
 * @param {string[]} packages
 * @param {Record<string, string>} [env]
 */
export function installFromCondaForge(prefix, packages, env) {
  const args = ['create', '--yes', '--quiet', '--prefix', prefix, '--channel', 'conda-forge', ...packages];
  run('micromamba', args, { env: { ...process.env, ...env } });
}
