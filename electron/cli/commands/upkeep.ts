import { call } from '#core';
import { type JobOption, withDesk } from '../desk.ts';
import { EXIT, printResult } from '../output.ts';

export async function doctor(options: JobOption & { json?: boolean }): Promise<void> {
  const checks = await withDesk((desk) => call(desk, 'doctor.run', { job: options.job }));
  printResult(options, checks, () =>
    checks.flatMap(({ ok, job, name, message, fix }) => [
      `${ok ? 'ok  ' : 'FAIL'}  ${job ? `${job} ` : ''}${name}: ${message}`,
      ...(fix ? [`      Fix: ${fix}`] : []),
    ]),
  );
  if (checks.some((check) => !check.ok)) process.exitCode = EXIT.fault;
}

export async function backup(path: string | undefined, options: { json?: boolean }): Promise<void> {
  const made = await withDesk((desk) => call(desk, 'data.backup', { path }));
  printResult(options, made, () => [`Backed up to ${made.path}`]);
}
