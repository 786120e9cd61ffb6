#!/usr/bin/env node
// Nothing is imported until Node is known to be new enough: on an older one, SQLite's binding crashes the process.
if (Number(process.versions.napi) < 10) {
  console.error(
    `Nightdesk needs Node 22.14 or later, and this is ${process.version}. Get one from https://nodejs.org.`,
  );
  process.exitCode = 1;
} else {
  process.getBuiltinModule('node:module').enableCompileCache();
  void import('./program.ts').then(({ main }) => main(process.argv.slice(2)));
}
