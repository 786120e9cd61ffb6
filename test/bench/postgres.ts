import { chmodSync, chownSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { newFolder } from './measure.ts';

const NOBODY = 65534;

/** A Postgres server with its default durability, listening only on a socket in its own folder. */
export async function startPostgres() {
  const folder = newFolder();
  // Postgres refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  if (user.uid) {
    chmodSync(dirname(folder), 0o711);
    chownSync(folder, NOBODY, NOBODY);
  }
  const run = (program: string, ...args: string[]) =>
    execa(program, ['-D', join(folder, 'data'), ...args], { ...user, cwd: folder });
  await run('initdb', '--auth=trust', '--username=postgres');
  await run('pg_ctl', '--log=log', '--wait', `--options=-k ${folder} -h ''`, 'start');
  return { url: `postgresql://postgres@localhost/bench?host=${folder}`, stop: () => run('pg_ctl', 'stop') };
}
