import type { Action, Channel, Ping } from '#shared/action.ts';
import type { Decision } from '#shared/record.ts';
import type { Secrets } from '../secrets/secrets.ts';
import type { Clock } from '../time/clock.ts';

/** Where a step goes: a job's action, a channel for alerts, or the nightly ping. */
export type Target = Action | Channel | ({ kind: 'ping' } & Ping);
export type TargetOf<Kind extends Target['kind']> = Extract<Target, { kind: Kind }>;

/** What a step has to say, frozen when the step is planned. */
export type News =
  | { type: 'decision'; symbol: string; decision: Decision }
  /** Takes back the step `undoes`, whose destination left `receipt`. */
  | { type: 'undo'; symbol: string; decision: Decision; reason: string; undoes: string; receipt: string | null }
  | { type: 'notice'; title: string; message: string; trouble: boolean };

export interface Errand<To extends Target = Target> {
  /** The step's key: the same on every attempt. */
  key: string;
  target: To;
  news: News;
  /** Marks any process started for this attempt. */
  token: string;
  secrets: Secrets;
  clock: Clock;
  /** Aborts at the timeout, on shutdown or on a takeover. */
  signal: AbortSignal;
}

export type Delivery =
  /** `receipt` is whatever an undo will need. */
  | { result: 'done'; message?: string; receipt?: string }
  /** Surely had no effect, and may work later: no connection, 429, 503. */
  | { result: 'retry'; message: string; retryAfterMs?: number }
  /** May have had an effect: a timeout, a lost reply, 500, 502, 504. */
  | { result: 'doubt'; message: string; retryAfterMs?: number }
  /** Surely had no effect, and never will. */
  | { result: 'refused'; message: string }
  /** There is nothing to send. */
  | { result: 'skipped'; message: string };

/** An adapter knows its wire format. Retries, claims, expiry and alerts belong to the outbox. */
export interface Destination<To extends Target = Target> {
  /** The bytes to send, which are stored and never composed again, so they hold no secret. Changes nothing. */
  compose(errand: Errand<To>): Promise<string | Delivery>;
  /** One attempt, with no retry of its own. */
  send(errand: Errand<To>, request: string): Promise<Delivery>;
  /** After a doubt: the outcome, if the receiver can prove that the step arrived; otherwise null. */
  lookUp?(errand: Errand<To>, request: string): Promise<Delivery | null>;
  /** Whether a second send under the same key is harmless. Left out, it is not. */
  honorsKey?(target: To): boolean;
  /** Whether it only informs, and so never expires. Left out, it acts. */
  informs?(target: To): boolean;
  /** Whether `compose` understands news of an undo. Left out, it does not. */
  canUndo?(target: To): boolean;
  /** The service behind it, for the circuit breaker. It is stored, so it holds no secret. */
  provider?(target: To): string;
}

export type Destinations = Record<Target['kind'], Destination>;
