// npm run kills [-- HOW_MANY]
import { run } from './toolchain/programs.js';

const [kills = '1000'] = process.argv.slice(2);
run(process.execPath, ['scripts/build.ts', 'cli']);
run('vitest', ['run', 'test/process/kills.test.ts'], { env: { ...process.env, KILLS: kills } });
