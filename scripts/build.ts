// npm run build [-- cli main preload renderer]
import { build } from './toolchain/bundles.ts';

await build(...process.argv.slice(2));
