// zod/mini, because `nightdesk write` loads this file and full zod would double its start-up cost.
import * as z from 'zod/mini';

export const MAX_DECISION_BYTES = 64 * 1024;
export const CHOICES = ['buy', 'sell', 'hold'] as const;
export type Choice = (typeof CHOICES)[number];

/** What an agent hands in. Fields beyond these are kept, under `extra`. */
export const decisionFields = z.object({
  session_date: z.iso.date().check(z.describe('The date of the session, from the context.')),
  decision: z.enum(CHOICES).check(z.describe('buy: be long. sell: be flat. hold: stay as is.')),
  reason: z.string().check(z.trim(), z.minLength(1), z.describe('A brief explanation.')),
  confidence: z
    .number()
    .check(z.gte(0), z.lte(1), z.describe('The chance, 0 to 1, that the next trading day goes that way.')),
});

export type OfferedDecision = z.output<typeof decisionFields> & { extra?: Record<string, unknown> };

export function decisionJsonSchema(): Record<string, unknown> {
  return z.toJSONSchema(decisionFields, { io: 'input' });
}
