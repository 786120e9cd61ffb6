// A webhook receiver. One that honours keys follows the IETF Idempotency-Key draft.
import { loopback } from './loopback.ts';

export async function startReceiver({ honorsKeys = false } = {}) {
  const effects: { key: string; path: string; body: string }[] = [];
  const server = await loopback(({ url, headers, body }) => {
    const key = String(headers['idempotency-key']).match(/^"(.+)"$/)?.[1];
    if (!key) return { status: 400, body: 'Idempotency-Key must be a quoted string' };
    const earlier = honorsKeys ? effects.find((effect) => effect.key === key) : undefined;
    if (earlier && earlier.body !== body) return { status: 422, body: 'Idempotency-Key is already used' };
    if (!earlier) effects.push({ key, path: url.pathname, body });
    return { status: 200, body: `ticket-${effects.findLastIndex((effect) => effect.key === key) + 1}` };
  });
  return { ...server, url: `${server.origin}/hook`, effects };
}
