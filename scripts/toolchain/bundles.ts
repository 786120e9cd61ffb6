import { appendFileSync, chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createBuilder } from 'vite';
import { giveUp, root } from './programs.js';

const PARTS = ['cli', 'main', 'preload', 'renderer'];
export const cliBundle: string = join(root, 'dist', 'cli', 'nightdesk.cjs');

/** Builds the named parts into dist/. With no names, all of them. */
export async function build(...parts: string[]): Promise<void> {
  const builder = await createBuilder({ configFile: join(root, 'vite.config.ts'), configLoader: 'native' });
  for (const part of parts.length > 0 ? parts : PARTS) {
    const environment = builder.environments[part === 'renderer' ? 'client' : part];
    if (!environment) giveUp(`There is no part called "${part}". Choose from ${PARTS.join(', ')}.`);
    await builder.build(environment);
    if (part === 'cli') chmodSync(cliBundle, 0o755);
    if (part === 'renderer') completeNotices();
  }
}

/** Vite lists the licences of bundled code. It sees neither a font nor a notice that a package leaves out. */
function completeNotices(): void {
  const font = readFileSync(new URL(import.meta.resolve('@fontsource-variable/inter/LICENSE')), 'utf8');
  const charts = 'TradingView Lightweight Charts™. Copyright (c) TradingView, Inc. https://www.tradingview.com/';
  const notices = `\n## lightweight-charts: notice\n\n${charts}\n\n## Inter (OFL-1.1)\n\n${font}`;
  appendFileSync(join(root, 'dist', 'renderer', 'licences.md'), notices);
}
