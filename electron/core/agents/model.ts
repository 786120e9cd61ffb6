// An agent that asks a model over HTTP. A provider's file adds only its SDK's call and its reply's shape.
import { Agent as Connections } from 'undici';
import { agentSecret, type ModelSpec, modelAddress } from '#shared/secrets.ts';
import { messageOf, UserError } from '../errors.ts';
import { bracketedCode, neverConnected, retryAfterMs } from '../network.ts';
import { excerpt } from '../text.ts';
import { DAY } from '../time/units.ts';
import type { Agent, AgentFailure, Answer, Question } from './agent.ts';
import { passes } from './failures.ts';
import { buildPrompt, type Prompt } from './prompt.ts';

/** The SDKs insist on a key. Local servers ignore it. */
const NO_KEY = 'no-key';
/** The SDKs add headers from their environment variables, where a key may hide, so only these are let out. */
const PLAIN_HEADERS = ['accept', 'content-type', 'user-agent', 'anthropic-version'];

/** Options that both SDKs take. */
interface ClientOptions {
  apiKey: string;
  baseURL: string;
  maxRetries: 0;
  timeout: number;
  logLevel: 'off';
  fetch: typeof fetch;
}

interface Rejection {
  status: number;
  headers: Headers;
  said: string;
  /** It wears the status of a rate limit, but waiting will not lift it. */
  spendCap: boolean;
}

export interface ModelApi<Spec extends ModelSpec> {
  keyHeader(key: string): Record<string, string>;
  /** Throws what the SDK throws. */
  call(spec: Spec, prompt: Prompt, options: ClientOptions, signal: AbortSignal): Promise<Answer>;
  /** The server's refusal, if the error is one. */
  rejection(error: unknown): Rejection | null;
}

export function modelAgent<Spec extends ModelSpec>(api: ModelApi<Spec>): Agent<Spec> {
  return {
    provider: hostOf,
    async ask(spec, question) {
      const prompt = buildPrompt(spec.prompt, question);
      const line = openLine(api.keyHeader(await keyFor(spec, question)));
      const options = { apiKey: NO_KEY, baseURL: modelAddress(spec), maxRetries: 0, logLevel: 'off' } as const;
      const trace = { prompt: prompt.whole, model: spec.model };
      try {
        const answer = await api.call(spec, prompt, { ...options, timeout: DAY, fetch: line.fetch }, question.signal);
        return { ...trace, ...answer, costUsd: costOf(answer, spec) };
      } catch (error) {
        const rejection = api.rejection(error);
        const failure = rejection ? rejected(rejection, spec, question) : cutShort(line.error ?? error, spec, question);
        return { ...trace, failure };
      }
    },
  };
}

function hostOf(spec: ModelSpec): string {
  return new URL(modelAddress(spec)).host;
}

async function keyFor(spec: ModelSpec, { secrets }: Question): Promise<string> {
  const name = agentSecret(spec);
  const key = name ? await secrets.need(name) : NO_KEY;
  if (/^[ -~]+$/.test(key)) return key;
  throw new UserError(`The secret ${name} holds a line break or another character that no key has. Set it again.`);
}

/** A fetch that sends the job's key and no other, follows no redirect, and keeps the error that the SDKs drop. */
function openLine(keyHeader: Record<string, string>): { fetch: typeof fetch; error?: unknown } {
  // Left alone, fetch gives up after five minutes, and a model on a laptop can take longer.
  const dispatcher = new Connections({ headersTimeout: 0, bodyTimeout: 0 });
  const line: ReturnType<typeof openLine> = {
    async fetch(url, init) {
      const plain = [...new Headers(init?.headers)].filter(([name]) => PLAIN_HEADERS.includes(name));
      const headers = [...plain, ...Object.entries(keyHeader)];
      try {
        return await fetch(url, { ...init, headers, redirect: 'manual', dispatcher } as RequestInit);
      } catch (error) {
        line.error = error;
        throw error;
      }
    },
  };
  return line;
}

function costOf({ inputTokens, outputTokens }: Answer, { price }: ModelSpec): number | undefined {
  if (!price || inputTokens === undefined || outputTokens === undefined) return undefined;
  return (inputTokens * price.input + outputTokens * price.output) / 1e6;
}

function rejected(rejection: Rejection, spec: ModelSpec, { secrets, context }: Question): AgentFailure {
  const { status, headers, said, spendCap } = rejection;
  const message = `${hostOf(spec)} answered ${status}: "${excerpt(secrets.redact(said))}".`;
  if (spendCap || !passes(status)) return { kind: 'blocked', message: `${message} ${fixFor(rejection, spec)}` };
  return { kind: 'outage', message, retryAfterMs: retryAfterMs(headers, Date.parse(context.now)) };
}

function fixFor({ status, spendCap }: Rejection, spec: ModelSpec): string {
  const secret = agentSecret(spec);
  if (spendCap || status === 402) return "Add credit or raise the spend limit in the provider's console.";
  if (status === 401 || status === 403) {
    return secret
      ? `Check the key in ${secret}, and replace it with "nightdesk secret set ${secret}".`
      : 'No key was sent, because base_url is not the provider\'s own. Name one in the agent\'s "secret" field.';
  }
  if (status < 400) return 'Redirects are not followed: put the final address in base_url.';
  if (status === 404) return "Check the agent's model and base_url.";
  return "Check the agent's settings, and any spend limit set in the provider's console.";
}

function cutShort(error: unknown, spec: ModelSpec, { signal, secrets }: Question): AgentFailure {
  const host = hostOf(spec);
  if (signal.aborted) return { kind: 'outage', message: `${host} had not answered when the call was stopped.` };
  if (neverConnected(error))
    return { kind: 'offline', message: `${host} could not be reached${bracketedCode(error)}.` };
  const why = error instanceof SyntaxError ? 'it was not JSON' : excerpt(secrets.redact(messageOf(error)));
  return { kind: 'outage', message: `The reply from ${host} was lost or unreadable: ${why}${bracketedCode(error)}.` };
}
