import { join, sep } from 'node:path';
import react from '@vitejs/plugin-react';
import { defineConfig, type EnvironmentOptions, type Plugin } from 'vite';
import { NOT_FOR_THE_WINDOW } from './shared/bridge.ts';
import { desktopOperations } from './shared/desktop.ts';
import { operations } from './shared/operations.ts';

const root = import.meta.dirname;
const NOTICES = { fileName: 'licences.md' };
const bridgeOperations = Object.keys({ ...operations, ...desktopOperations }).filter(
  (name) => !NOT_FOR_THE_WINDOW.some((barred) => barred === name),
);

/** Edits a library as it is bundled, and fails the build if an update has moved what the edit looks for. */
function edited(file: string, found: string, put: string): Plugin {
  return {
    name: `edit ${file}`,
    transform: {
      filter: { id: `**/node_modules/${file}` },
      handler(code) {
        if (!code.includes(found)) this.error(`${file} no longer holds ${found}`);
        return code.replace(found, put);
      },
    },
  };
}

/** Each saves about 5 ms of the 25 that `nightdesk write` may take. */
const quickStart = [
  // Commander needs this only for subcommands that are programs of their own.
  edited('commander/lib/command.js', "import childProcess from 'node:child_process';", ''),
  // Its dozen scripts are bundled, while its native part is still looked for where the package is installed.
  edited(
    'better-sqlite3/lib/binding.js',
    'let DEFAULT_ADDON;',
    "let DEFAULT_ADDON; const __dirname = require.resolve.paths('better-sqlite3').map((at) => at + '/better-sqlite3/lib').find(fs.existsSync);",
  ),
];

/** One CommonJS bundle in dist/NAME, with a chunk for each dynamic import. */
function nodeBundle(name: string, entry: string): EnvironmentOptions {
  return {
    consumer: 'server',
    resolve: { noExternal: true, external: ['electron', '@napi-rs/keyring'] },
    build: {
      ssr: true,
      outDir: join(root, 'dist', name),
      emptyOutDir: true,
      copyPublicDir: false,
      target: 'node22',
      license: NOTICES,
      emitAssets: true,
      rolldownOptions: {
        input: join(root, 'electron', name, entry),
        // Our modules do nothing when loaded, so one name taken from the core's index brings only what it needs.
        treeshake: {
          moduleSideEffects: (id) => (id.replaceAll(sep, '/').includes('/node_modules/') ? undefined : false),
        },
        // A module may be lazy in one bundle and not in another.
        checks: { ineffectiveDynamicImport: false },
        output: {
          format: 'cjs',
          entryFileNames: '[name].cjs',
          chunkFileNames: 'chunks/[name]-[hash].cjs',
          // A real import() would start Node's ES module loader, which costs more than a write does.
          dynamicImportInCjs: false,
          comments: false,
        },
      },
    },
  };
}

export default defineConfig({
  root: join(root, 'renderer'),
  plugins: [react(), quickStart],
  logLevel: 'warn',
  environments: {
    cli: nodeBundle('cli', 'nightdesk.ts'),
    main: nodeBundle('main', 'main.ts'),
    preload: { ...nodeBundle('preload', 'preload.ts'), define: { BRIDGE_OPERATIONS: bridgeOperations } },
    client: {
      build: {
        outDir: join(root, 'dist', 'renderer'),
        emptyOutDir: true,
        target: 'chrome140',
        license: NOTICES,
        modulePreload: { polyfill: false },
        reportCompressedSize: false,
        chunkSizeWarningLimit: 1000,
      },
    },
  },
});
