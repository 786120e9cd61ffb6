import type { Destination, TargetOf } from '../destination.ts';
import { chat } from './chat.ts';
import { exchange, secretAddress } from './http.ts';
import { forPeople } from './wording.ts';

export const slack: Destination<TargetOf<'slack'>> = {
  ...chat,

  async compose({ news }) {
    const { title, body } = forPeople(news);
    // Unescaped, <!channel> in a reason would page everyone.
    const text = `${title}\n${body}`.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
    return JSON.stringify({ text, mrkdwn: false, unfurl_links: false, unfurl_media: false });
  },

  async send(errand, request) {
    const address = await secretAddress(errand, errand.target.url_secret);
    return (await exchange(errand, address, { method: 'POST', body: request })).delivery;
  },
};
