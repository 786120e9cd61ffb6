// Hands a destination one step, without the outbox around it.
import { openSecrets } from '#core/secrets/secrets.ts';
import type { Destination, Errand, News, Target } from '#core/steps/destination.ts';
import { systemClock } from '#core/time/clock.ts';
import type { Decision } from '#shared/record.ts';

export const KEY = 'spy:2026-06-01:post';

export function decided(fields: Partial<Decision> = {}): News & { type: 'decision' } {
  const decision: Decision = {
    job: 'spy',
    session_date: '2026-06-01',
    decision: 'buy',
    reason: 'Above its 50-day average',
    confidence: 0.6,
    model: null,
    source: 'cli',
    written_at: '2026-06-02T02:00:00.000Z',
    voided_at: null,
    ...fields,
  };
  return { type: 'decision', symbol: 'SPY', decision };
}

export const UNDO: Partial<Errand> = {
  key: `${KEY}:undo`,
  news: { ...decided(), type: 'undo', reason: 'Bad data', undoes: KEY, receipt: null },
};

export function courier<To extends Target>(destination: Destination<To>, target: object, env: NodeJS.ProcessEnv = {}) {
  const errand = (changes: Partial<Errand>) =>
    ({
      key: KEY,
      target,
      news: decided(),
      token: crypto.randomUUID().replaceAll('-', ''),
      secrets: openSecrets(env),
      clock: { ...systemClock, sleep: async () => {} },
      signal: new AbortController().signal,
      ...changes,
    }) as Errand<To>;
  const compose = (changes: Partial<Errand> = {}) => destination.compose(errand(changes));
  return {
    compose,
    async deliver(changes: Partial<Errand> = {}) {
      const request = await compose(changes);
      return typeof request === 'string' ? destination.send(errand(changes), request) : request;
    },
    lookUp: async (changes: Partial<Errand> = {}) =>
      destination.lookUp?.(errand(changes), String(await compose(changes))),
  };
}
