import * as z from 'zod';
import { jsonOf } from '../../text.ts';
import { SECOND } from '../../time/units.ts';
import type { Destination, TargetOf } from '../destination.ts';
import { chat } from './chat.ts';
import { exchange, secretAddress } from './http.ts';
import { forPeople } from './wording.ts';

const SUPPRESS_EMBEDS = 4;
const rateLimit = z.object({ retry_after: z.number() });

export const discord: Destination<TargetOf<'discord'>> = {
  ...chat,

  async compose({ news }) {
    const { title, body } = forPeople(news);
    const content = `**${escapeMarkdown(title)}**\n${escapeMarkdown(body)}`;
    return JSON.stringify({ content, allowed_mentions: { parse: [] }, flags: SUPPRESS_EMBEDS });
  },

  async send(errand, request) {
    const address = await secretAddress(errand, errand.target.url_secret);
    // Without this, Discord reports success even for a message that it did not save.
    address.url.searchParams.set('wait', 'true');
    const { body, delivery } = await exchange(errand, address, { method: 'POST', body: request });
    const seconds = rateLimit.safeParse(jsonOf(body)).data?.retry_after;
    return delivery.result === 'retry' && seconds
      ? { ...delivery, retryAfterMs: Math.ceil(seconds * SECOND) }
      : delivery;
  },
};

function escapeMarkdown(text: string): string {
  return text.replace(/[\\*_~`|[\]]|^[#>-]/gm, '\\$&');
}
