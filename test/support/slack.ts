// A stand-in for a Slack incoming webhook.
import { loopback } from './loopback.ts';

const PATH = '/services/T000/B000/sLaCkT0kenPlanted';

export async function startSlack() {
  const messages: string[] = [];
  const server = await loopback(({ url, body }) => {
    if (url.pathname !== PATH) return { status: 404, body: 'no_service' };
    const { text } = JSON.parse(body);
    if (!text) return { status: 400, body: 'no_text' };
    messages.push(text);
    return { status: 200, body: 'ok' };
  });
  return { ...server, url: `${server.origin}${PATH}`, messages };
}
