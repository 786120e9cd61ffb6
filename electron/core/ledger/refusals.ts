// What a write or a run is told when its session cannot take a decision. Each says whether trying again can help.
import type { Reply } from '#shared/reply.ts';
import type { Reader } from '../db/transaction.ts';
import type { StoredJob } from '../jobs/stored.ts';
import { iso } from '../time/units.ts';
import { findDecision } from './decisions.ts';
import { type SessionRow, statusOf } from './sessions.ts';

export type Refusal = Reply & { outcome: 'duplicate' | 'not_open' | 'late' };

export function alreadyRecorded(decision: NonNullable<Reply['decision']>): Refusal {
  const message = decision.voided_at
    ? 'Already recorded, and since voided. Do not retry.'
    : 'Already recorded. Do not retry.';
  return { outcome: 'duplicate', job: decision.job, session_date: decision.session_date, message, decision };
}

/** Null if the session is open. */
export function refusalFor(db: Reader, job: StoredJob, date: string, session: SessionRow | undefined): Refusal | null {
  const refuse = (outcome: Refusal['outcome'], message: string): Refusal => ({
    outcome,
    job: job.id,
    session_date: date,
    message,
  });
  if (!session) {
    return refuse(
      'not_open',
      `${job.id} has no open session on ${date}. Do not retry with this date; take it from the context.`,
    );
  }
  switch (statusOf(db, job, session)) {
    case 'recorded':
      return alreadyRecorded(findDecision(db, job.id, date) as NonNullable<Reply['decision']>);
    case 'paused':
      return refuse('not_open', `${job.id} was paused when the session of ${date} opened. Do not retry.`);
    case 'upcoming':
      return refuse('not_open', `The session of ${date} opens at ${iso(session.opens_at)}. Do not retry before then.`);
    case 'missed':
      return refuse(
        'late',
        `The deadline for ${date} was ${iso(session.deadline)}, and the night is a miss. Do not retry.`,
      );
    case 'open':
      return null;
  }
}
