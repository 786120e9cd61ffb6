// npm run simulate [-- --nights N --seed S --without GUARD]
import { run } from './toolchain/programs.js';

run(process.execPath, ['test/simulation/main.ts', ...process.argv.slice(2)]);
