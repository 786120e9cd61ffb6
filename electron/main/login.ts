// Start at login, with no window.
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { app } from 'electron';

export function startsAtLogin(home: string): boolean {
  if (process.platform === 'linux') return existsSync(autostartFile());
  return app.getLoginItemSettings({ args: loginArguments(home).map(quoteForWindows) }).openAtLogin;
}

export function setStartAtLogin(home: string, on: boolean): void {
  if (process.platform !== 'linux') {
    app.setLoginItemSettings({ openAtLogin: on, args: loginArguments(home).map(quoteForWindows) });
  } else if (on) {
    mkdirSync(dirname(autostartFile()), { recursive: true });
    writeFileSync(autostartFile(), desktopEntry(home));
  } else {
    rmSync(autostartFile(), { force: true });
  }
}

function loginArguments(home: string): string[] {
  return [...(app.isPackaged ? [] : [app.getAppPath()]), '--hidden', `--home=${home}`];
}

function quoteForWindows(argument: string): string {
  return `"${argument}"`;
}

function autostartFile(): string {
  return join(app.getPath('appData'), 'autostart', 'nightdesk.desktop');
}

function desktopEntry(home: string): string {
  // An AppImage is mounted at a new path each time it starts.
  const program = process.env.APPIMAGE ?? process.execPath;
  const sandbox = app.commandLine.hasSwitch('no-sandbox') ? ['--no-sandbox'] : [];
  const exec = [program, ...loginArguments(home), ...sandbox].map(quoteForDesktopEntry).join(' ');
  return `[Desktop Entry]\nType=Application\nName=Nightdesk\nExec=${exec}\n`;
}

/** Escaped twice, as the Desktop Entry Specification asks: once as an argument, then as a value. */
function quoteForDesktopEntry(argument: string): string {
  const escaped = argument.replace(/["`$\\]/g, '\\$&');
  return `"${escaped.replaceAll('\\', '\\\\').replaceAll('\n', '\\n').replaceAll('%', '%%')}"`;
}
