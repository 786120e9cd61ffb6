import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './app.ts';

const DAY_MS = 86_400_000;

/** The S&P 500's real last 300 days, re-dated to end yesterday: the last closed day of the `daily` calendar. */
export function writeRealPrices(folder: string) {
  const source = join(root, 'node_modules/vega-datasets/data/sp500-2000.csv');
  const [header, ...rows] = readFileSync(source, 'utf8').trim().split('\n');
  const redated = rows
    .slice(-300)
    .map((row, index) => new Date(Date.now() - (300 - index) * DAY_MS).toISOString().slice(0, 10) + row.slice(10));
  const path = join(folder, 'sp500.csv');
  writeFileSync(path, [header, ...redated].join('\n'));
  return path;
}

/** A command agent that notes each call, then decides once `release()` has been called. */
export function heldAgent(folder: string) {
  const [script, calls, gate] = ['agent.cjs', 'calls', 'gate'].map((name) => join(folder, name)) as [
    string,
    string,
    string,
  ];
  writeFileSync(calls, '');
  writeFileSync(
    script,
    `const fs = require('node:fs');
    fs.appendFileSync(${JSON.stringify(calls)}, process.pid + '\\n');
    const waiting = setInterval(() => {
      if (!fs.existsSync(${JSON.stringify(gate)})) return;
      clearInterval(waiting);
      console.log(JSON.stringify({ decision: 'buy', reason: 'The gate opened', confidence: 0.7 }));
    }, 20);`,
  );
  return {
    spec: { kind: 'command', argv: [process.execPath, script] },
    /** The process id of each call so far. */
    calls: () => readFileSync(calls, 'utf8').split('\n').filter(Boolean).map(Number),
    release: () => writeFileSync(gate, ''),
  };
}
