import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** All their bytes as one text, free database pages and backups included. */
export function everyFileIn(folder: string) {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile())
    .map((path) => readFileSync(path, 'latin1'))
    .join('\n');
}
