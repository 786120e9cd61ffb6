// One HTTP exchange for a step, sorted by whether it may have had an effect.
import { webAddress } from '#shared/names.ts';
import { UserError } from '../../errors.ts';
import { bracketedCode, neverConnected, retryAfterMs } from '../../network.ts';
import { excerpt } from '../../text.ts';
import type { Delivery, Errand } from '../destination.ts';

const MAX_REPLY_BYTES = 2 ** 20;
const NOT_TAKEN_IN = [408, 425, 429, 503];
/** Some servers act on a POST and then point at the result. */
const SEE_RESULT = [302, 303];

export interface Address {
  url: URL;
  /** What messages call the receiver. */
  name: string;
  /** Pieces of a secret address, in case the receiver quotes it back. */
  hidden: string[];
}

export interface HttpRequest {
  method: 'GET' | 'POST' | 'DELETE';
  headers?: Record<string, string>;
  /** JSON, unless the headers say otherwise. */
  body?: string;
}

export interface Exchange {
  /** Null when no reply came. */
  status: number | null;
  body: string;
  /** What the status means at any receiver. An adapter may know better. */
  delivery: Delivery & { message: string };
}

export function openAddress(address: string): Address {
  const url = new URL(address);
  return { url, name: url.host, hidden: [] };
}

export async function secretAddress({ secrets }: Errand, secret: string): Promise<Address> {
  const address = webAddress.safeParse(await secrets.need(secret));
  if (!address.success) {
    throw new UserError(
      `The secret ${secret} ${address.error.issues[0]?.message}. Set it again with the whole address.`,
    );
  }
  const url = new URL(address.data);
  const words = `${url.pathname}${url.search}`.match(/[\w-]{3,}/g) ?? [];
  const hidden = [url.hostname, ...words].toSorted((a, b) => b.length - a.length);
  return { url, name: `The address in ${secret}`, hidden };
}

/** The receiver's words without any secret in them. */
export function quotable({ secrets }: Errand, { hidden }: Address, text: string): string {
  return hidden.reduce((clean, piece) => clean.replaceAll(piece, '…'), secrets.redact(text));
}

export async function exchange(errand: Errand, address: Address, request: HttpRequest): Promise<Exchange> {
  if (errand.signal.aborted) return noReply('retry', 'It was stopped before it was sent.');
  const headers = {
    'user-agent': 'Nightdesk',
    // A kept connection that the receiver has since closed would look like a lost reply.
    connection: 'close',
    ...(request.body && { 'content-type': 'application/json' }),
    ...request.headers,
  };
  if (Object.values(headers).some((value) => /[^ -~]/.test(value))) {
    return noReply('refused', 'One of its secrets holds a character that no key has. Set it again.');
  }
  try {
    const response = await fetch(address.url, { ...request, headers, redirect: 'manual', signal: errand.signal });
    const body = await startOfBody(response);
    return { status: response.status, body, delivery: sort(errand, address, response, body) };
  } catch (error) {
    if (neverConnected(error)) return noReply('retry', `${address.name} could not be reached${bracketedCode(error)}.`);
    const what = errand.signal.aborted ? 'did not answer in time' : `dropped the connection${bracketedCode(error)}`;
    return noReply('doubt', `${address.name} ${what}.`);
  }
}

function noReply(result: 'retry' | 'doubt' | 'refused', message: string): Exchange {
  return { status: null, body: '', delivery: { result, message } };
}

async function startOfBody(response: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    for await (const chunk of response.body ?? []) {
      chunks.push(chunk);
      size += chunk.length;
      if (size >= MAX_REPLY_BYTES) break;
    }
  } catch {
    // The status has already said what happened, so a body that breaks off changes nothing.
  }
  return Buffer.concat(chunks).toString();
}

function sort(errand: Errand, address: Address, response: Response, body: string): Exchange['delivery'] {
  const { status } = response;
  if (response.ok) return { result: 'done', message: `${address.name} answered ${status}.` };
  const said = status < 400 ? 'a redirect, which is not followed' : excerpt(quotable(errand, address, body));
  const message = `${address.name} answered ${status}${said ? `: ${said}` : '.'}`;
  const wait = retryAfterMs(response.headers, errand.clock.now());
  if (NOT_TAKEN_IN.includes(status)) return { result: 'retry', message, retryAfterMs: wait };
  // Under an idempotency key, 409 means that an earlier send is still being carried out.
  if (status >= 500 || status === 409 || SEE_RESULT.includes(status)) {
    return { result: 'doubt', message, retryAfterMs: wait };
  }
  return { result: 'refused', message };
}
