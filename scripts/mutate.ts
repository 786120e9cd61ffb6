// npm run mutate: takes each guard out of the engine in turn, and sees the simulation notice.
import { run } from './toolchain/programs.js';

const env = { ...process.env, MUTATE: 'all' };
run(
  process.execPath,
  ['node_modules/vitest/vitest.mjs', 'run', 'test/simulation', '--testNamePattern=it can fail', '--reporter=verbose'],
  { env },
);
