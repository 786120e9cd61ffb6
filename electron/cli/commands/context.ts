import { readContext } from '#core';
import { chosenJob, type JobOption, withDesk } from '../desk.ts';
import { printJson } from '../output.ts';

export async function context(options: JobOption): Promise<void> {
  printJson(await withDesk((desk) => readContext(desk, chosenJob(options))));
}
