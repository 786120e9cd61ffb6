import type { openNight } from './night.ts';

export const hook = (id: string, url: string, fields: object = {}) => ({ id, kind: 'webhook', url, ...fields });

/** The steps of the usual session, such as "post done" and "post:undo pending". */
export async function stepsOf(night: ReturnType<typeof openNight>) {
  const { steps } = await night.session();
  return steps.map(({ key, status }) => `${key.split(':').slice(2).join(':')} ${status}`);
}
