// A stand-in for a Discord webhook.
import { loopback } from './loopback.ts';

const PATH = '/api/webhooks/1234567890/dIsCoRd-t0ken_planted';

export async function startDiscord() {
  const messages: { content: string; pings: boolean }[] = [];
  const server = await loopback(({ url, body }) => {
    if (url.pathname !== PATH) return { status: 404, body: { message: 'Unknown Webhook', code: 10015 } };
    const { content, allowed_mentions } = JSON.parse(body);
    const saved = [...content].length <= 2000;
    if (saved) messages.push({ content, pings: /@everyone|<@/.test(content) && allowed_mentions?.parse.length !== 0 });
    if (url.searchParams.get('wait') !== 'true') return { status: 204 };
    return saved
      ? { status: 200, body: { id: '1', content } }
      : { status: 400, body: { message: 'Invalid Form Body' } };
  });
  return { ...server, url: `${server.origin}${PATH}`, messages };
}
