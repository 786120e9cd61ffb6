// Usage: node scripts/build.ts [cli] [main] [preload] [renderer]. With no names, all four.
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { createBuilder } from 'vite';

const PARTS = ['cli', 'main', 'preload', 'renderer'];
const root = join(import.meta.dirname, '..');
const builder = await createBuilder({ configFile: join(root, 'vite.config.ts'), configLoader: 'native' });

for (const part of process.argv.length > 2 ? process.argv.slice(2) : PARTS) {
  const environment = builder.environments[part === 'renderer' ? 'client' : part];
  if (!environment) throw new Error(`There is no part called "${part}". Choose from ${PARTS.join(', ')}.`);
  await builder.build(environment);
  if (part === 'cli') chmodSync(join(root, 'dist/cli/nightdesk.cjs'), 0o755);
}
