// The terms on which a step may go out: until when, and whether more than once.
import { marketOf } from '../market/calendars/index.ts';
import { effectiveAt } from '../score/outcome.ts';
import { HOUR } from '../time/units.ts';
import type { Destinations } from './destination.ts';
import { intentOf, type StepRow } from './stored.ts';

const USUAL_KEY_LIFE_HOURS = 24;

/** An action is pointless, or worse, once its decision has taken effect. What only informs never expires. */
export function expiryOf(destinations: Destinations, step: StepRow): number {
  const { target, market } = intentOf(step);
  if (!market || destinations[target.kind].informs?.(target)) return Number.POSITIVE_INFINITY;
  return effectiveAt(marketOf(market), step.planned_at);
}

/** Until when a receiver that honours keys still remembers this one. */
export function keyExpiryOf(step: StepRow, hours: number = USUAL_KEY_LIFE_HOURS): number {
  return (step.first_sent_at ?? step.planned_at) + hours * HOUR;
}

/** Whether sending again is harmless even if the last send arrived. */
export function mayResend(destinations: Destinations, step: StepRow, now: number): boolean {
  const { target } = intentOf(step);
  const honored = destinations[target.kind].honorsKey?.(target) ?? false;
  return honored && now < keyExpiryOf(step, 'key_life_hours' in target ? target.key_life_hours : undefined);
}
