import { call, type Desk, deliverJob, startRun } from '#core';
import type { Preview } from '#shared/reply.ts';
import { chosenJob, type JobOption, withStoppableDesk } from '../desk.ts';
import { note, printReply } from '../output.ts';

export function run(command: string[], options: JobOption & { preview?: boolean; force?: boolean }): Promise<void> {
  const job = chosenJob(options);
  const argv = command.length > 0 ? command : undefined;
  return withStoppableDesk(async (desk) => {
    if (options.preview) return printReply(await preview(desk, job, argv));
    const reply = await startRun(desk, { job, force: options.force, argv });
    printReply(reply);
    if (reply.job) await deliverAndReport(desk, reply.job, reply.session_date);
  });
}

async function preview(
  desk: Desk,
  id: string | undefined,
  argv: string[] | undefined,
): Promise<Omit<Preview, 'context'>> {
  const spec = argv && { ...(await call(desk, 'job.get', { job: id })).job, agent: { kind: 'command', argv } };
  const { context: _printedByItsOwnCommand, ...result } = await call(desk, 'run.preview', { job: id, spec });
  return result;
}

async function deliverAndReport(desk: Desk, job: string, date: string | null): Promise<void> {
  await deliverJob(desk, job);
  const steps = date ? await call(desk, 'step.list', { job, from: date, to: date }) : [];
  for (const { key, status, message } of steps) {
    if (status !== 'done') note(`Step ${key} is ${status}. ${message ?? ''}`);
  }
}
