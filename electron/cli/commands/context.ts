import { readContext } from '#core';
import { chosenJob, type JobOption, withDesk } from '../desk.ts';
import { printAndExit } from '../output.ts';

export async function context(options: JobOption): Promise<void> {
  printAndExit(await withDesk((desk) => readContext(desk, chosenJob(options))));
}
