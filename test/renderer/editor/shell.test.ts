import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { commandLine } from '../../../renderer/editor/shell.ts';

test.skipIf(process.platform === 'win32')('a real shell passes each word on unchanged', () => {
  const home = "/data/Ann's $HOME 夜";
  const words = ['two words', '$(id)', '`id`', '"', '*', '', 'a\\b'];
  const cli = [process.execPath, '-p', 'JSON.stringify([process.env.NIGHTDESK_HOME, ...process.argv.slice(1)])'];
  const printed = execFileSync('sh', ['-c', commandLine({ platform: 'linux', home, cli }, words)], {
    encoding: 'utf8',
  });
  expect(JSON.parse(printed)).toEqual([home, ...words]);
});

test('PowerShell gets the call operator and literal strings', () => {
  const installation = { platform: 'win32', home: "C:\\O'Neil’s $data", cli: ['C:\\Program Files\\nightdesk.cmd'] };
  expect(commandLine(installation, ['context', '--job', '1e5'])).toBe(
    "$env:NIGHTDESK_HOME = 'C:\\O''Neil’’s $data'; & 'C:\\Program Files\\nightdesk.cmd' context --job '1e5'",
  );
});
