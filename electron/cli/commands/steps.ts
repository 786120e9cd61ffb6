import { call, deliverJob, UserError } from '#core';
import { chosenJob, type JobOption, withStoppableDesk } from '../desk.ts';
import { printResult } from '../output.ts';

export function resolve(key: string, options: { done?: boolean; retry?: boolean; json?: boolean }): Promise<void> {
  if (options.done === options.retry) throw new UserError('Say what happened: either --done or --retry.');
  return withStoppableDesk(async (desk) => {
    const resolved = await call(desk, 'step.resolve', { key, as: options.done ? 'done' : 'retry' });
    if (resolved.job) await deliverJob(desk, resolved.job);
    const steps = await call(desk, 'step.list', { job: resolved.job ?? undefined });
    const step = steps.find((other) => other.key === key) ?? resolved;
    const next =
      step.role === 'once' && options.retry ? ' It will run the next time "nightdesk once" asks for it.' : '';
    printResult(options, step, () => [`${key} is ${step.status}. ${step.message ?? ''}${next}`]);
  });
}

export function voidDecision(
  date: string | undefined,
  options: JobOption & { sessionDate?: string; reason?: string; json?: boolean },
): Promise<void> {
  const session_date = date ?? options.sessionDate;
  if (!session_date) throw new UserError('Name the date of the session, such as: nightdesk void 2027-01-04');
  return withStoppableDesk(async (desk) => {
    const request = { job: chosenJob(options), session_date, reason: options.reason };
    const { decision, message } = await call(desk, 'decision.void', request);
    await deliverJob(desk, decision.job);
    // Voiding again changes nothing, and tells how the undoing went.
    const { effects } = await call(desk, 'decision.void', request);
    printResult(options, { decision, message, effects }, () => [message, ...effects.map((effect) => `  ${effect}`)]);
  });
}
