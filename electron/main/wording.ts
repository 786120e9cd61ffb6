import type { Session } from '#shared/record.ts';

/** "spy, Mon 11:59 PM", in the user's own zone. */
export function deadlineOf({ job, deadline }: Session): string {
  const when = new Date(deadline).toLocaleString(undefined, { weekday: 'short', hour: 'numeric', minute: '2-digit' });
  return `${job}, ${when}`;
}
