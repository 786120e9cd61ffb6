// What agents and steps both need to know about a request that went wrong.
import { codeOf } from './errors.ts';
import { SECOND } from './time/units.ts';

const BEFORE_ANY_BYTE = /^UND_ERR_CONNECT_TIMEOUT$|CERT|^UNABLE_TO_|^ERR_SSL_(WRONG_VERSION|PACKET_LENGTH)/;

/** Whether a fetch failed before it had a connection, so that nothing can have arrived. */
export function neverConnected(error: unknown): boolean {
  if (error instanceof AggregateError) return error.errors.every(neverConnected);
  if (!(error instanceof Error)) return false;
  if ('syscall' in error) return error.syscall === 'connect' || error.syscall === 'getaddrinfo';
  // "bad port" is fetch's own refusal to dial the ports of mail servers and the like.
  if (error.message === 'bad port') return true;
  return error.cause ? neverConnected(error.cause) : BEFORE_ANY_BYTE.test(codeOf(error) ?? '');
}

/** The system's code in brackets, for a message. An error's own text may quote a secret address. */
export function bracketedCode(error: unknown): string {
  const code = codeOf(error);
  return code ? ` (${code})` : '';
}

/** The wait that a Retry-After header asks for, whether as seconds or as a date. */
export function retryAfterMs(headers: Headers, now: number): number | undefined {
  const value = headers.get('retry-after');
  if (!value) return undefined;
  const wait = Number.isNaN(Number(value)) ? Date.parse(value) - now : Number(value) * SECOND;
  return Number.isFinite(wait) && wait > 0 ? Math.ceil(wait) : undefined;
}
