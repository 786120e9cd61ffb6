export interface Installation {
  platform: string;
  home: string;
  /** The program and arguments that start `nightdesk`. */
  cli: string[];
}

/** A `nightdesk` command line on the app's own data folder: for PowerShell on Windows, for any POSIX shell elsewhere. */
export function commandLine({ platform, home, cli }: Installation, args: string[]): string {
  const words = [...cli, ...args];
  return platform === 'win32'
    ? `$env:NIGHTDESK_HOME = ${powerShellText(home)}; & ${words.map(powerShellWord).join(' ')}`
    : `NIGHTDESK_HOME=${posixWord(home)} ${words.map(posixWord).join(' ')}`;
}

function posixWord(word: string): string {
  return /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

function powerShellWord(word: string): string {
  return /^(--)?[a-z][a-z-]*$/.test(word) ? word : powerShellText(word);
}

/** PowerShell also takes curly quotes for quotes. */
function powerShellText(text: string): string {
  return `'${text.replace(/['‘’‚‛]/g, '$&$&')}'`;
}
