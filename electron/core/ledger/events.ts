import { MAX_DECISION_BYTES } from '#shared/decision.ts';
import type { Event, EventKind } from '#shared/record.ts';
import type { Reader, Writer } from '../db/transaction.ts';
import { iso } from '../time/units.ts';

export interface NewEvent {
  kind: EventKind;
  job: string | null;
  session_date?: string | null;
  message: string;
  payload?: string;
  differs?: string[];
  /** Now, unless it is dated otherwise. */
  at?: number;
}

export interface EventRow extends Omit<Event, 'at' | 'differs'> {
  at: number;
  differs: string | null;
}

/** A filter on @job, @from and @to, each of which may be null. An event outside any session counts by its own day. */
export const EVENT_IN_RANGE = `(@job IS NULL OR job = @job)
  AND (@from IS NULL OR coalesce(session_date, date(at / 1000, 'unixepoch')) >= @from)
  AND (@to IS NULL OR coalesce(session_date, date(at / 1000, 'unixepoch')) <= @to)`;

export function logEvent(tx: Writer, event: NewEvent): void {
  tx.run(
    'INSERT INTO events (at, source, kind, job, session_date, differs, message, payload) VALUES (?, ?, ?, ?, ?, ?, ?, ?)',
    event.at ?? tx.now,
    tx.source,
    event.kind,
    event.job,
    event.session_date ?? null,
    event.differs ? JSON.stringify(event.differs) : null,
    event.message,
    event.payload?.slice(0, MAX_DECISION_BYTES) ?? null,
  );
}

export function toEvent({ id, at, source, kind, job, session_date, message, payload, differs }: EventRow): Event {
  return {
    id,
    at: iso(at),
    source,
    kind,
    job,
    session_date,
    message,
    payload,
    differs: differs && JSON.parse(differs),
  };
}

export function newestEventId(db: Reader): number {
  return db.get<{ id: number | null }>('SELECT max(id) AS id FROM events')?.id ?? 0;
}
