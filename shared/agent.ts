import * as z from 'zod';
import { argv, secretName, webAddress } from './names.ts';

export const DEFAULT_PROMPT = `You make one trading decision tonight for one instrument. It takes effect at the next market open.

Choose buy (be long), sell (be flat) or hold (stay as is). Use only the context you are given: its bars, indicators, your recent decisions and how they turned out. Trading costs money, so change course only on evidence.

Confidence is your honest chance, from 0 to 1, that the next trading day goes your way. Daily moves are mostly noise, so it should rarely be far from 0.5. Give the reason in two or three plain sentences.`;

const prompt = z.string().min(1).max(100_000).optional();

const modelFields = {
  model: z.string().min(1, 'must name a model'),
  prompt,
  base_url: webAddress.optional(),
  /** The provider's usual key goes only to the provider's own address; any other server needs this. */
  secret: secretName.optional(),
  max_tokens: z.int().positive().optional(),
  /** Dollars for a million tokens. */
  price: z.strictObject({ input: z.number().min(0), output: z.number().min(0) }).optional(),
};

const programFields = {
  /** The PATH of the shell where the job was added, since a desktop app or a scheduler has a shorter one. */
  search_path: z.string().optional(),
  /** Keychain secrets to put in the program's environment. */
  secrets: z.array(secretName).optional(),
};

export const commandFields = { argv, cwd: z.string().optional(), ...programFields };

export const agent = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('rule') }),
  z.strictObject({ kind: z.literal('command'), ...commandFields }),
  z.strictObject({ kind: z.literal('anthropic'), ...modelFields }),
  z.strictObject({ kind: z.literal('openai'), ...modelFields }),
  z.strictObject({
    kind: z.literal('claude-code'),
    model: z.string().min(1).optional(),
    prompt,
    /** Where `claude` is, if not on the PATH. */
    path: z.string().optional(),
    ...programFields,
  }),
  z.strictObject({ kind: z.literal('external') }),
]);

export type AgentSpec = z.output<typeof agent>;
export type AgentOf<Kind extends AgentSpec['kind']> = Extract<AgentSpec, { kind: Kind }>;
