// npm run package [-- --installers]
// On Linux, a folder and an archive of it, which need no network. The installers download their own tools.
import { readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { DIR_TARGET, Platform, build as pack } from 'electron-builder';
import { build } from './toolchain/bundles.ts';
import { provideElectron } from './toolchain/electron.ts';
import { announce, root, run } from './toolchain/programs.js';

const onLinux = process.platform === 'linux';
const installers = !onLinux || process.argv.includes('--installers');
const release = join(root, 'release');

const electron = provideElectron();
await build();
await pack({
  projectDir: root,
  targets: Platform.current().createTarget(installers ? null : DIR_TARGET),
  config: { electronDist: electron.folder, electronVersion: electron.version },
});

if (onLinux) {
  const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const archive = `nightdesk-${version}-linux-${process.arch}.tar.gz`;
  const folder = join(release, 'nightdesk');
  rmSync(folder, { recursive: true, force: true });
  renameSync(join(release, process.arch === 'x64' ? 'linux-unpacked' : `linux-${process.arch}-unpacked`), folder);
  rmSync(join(folder, 'resources', 'default_app.asar'), { force: true });
  symlinkSync('resources/bin/nightdesk', join(folder, 'nightdesk'));
  run('tar', ['-czf', archive, '--owner=0', '--group=0', '--mode=go+rX', 'nightdesk'], { cwd: release });
  announce(`Built release/nightdesk and release/${archive}, on Electron ${electron.version}.`);
}
