import type { Destination, TargetOf } from '../destination.ts';
import { exchange, secretAddress } from './http.ts';
import { forPeople } from './wording.ts';

export const ping: Destination<TargetOf<'ping'>> = {
  // A watcher minds a missing ping, and never a second one.
  honorsKey: () => true,
  informs: () => true,
  provider: (target) => `ping ${target.url_secret}`,

  async compose({ news }) {
    const { title, body } = forPeople(news);
    return `${title}\n${body}`;
  },

  async send(errand, body) {
    const { news, target } = errand;
    const address = await secretAddress(errand, target.url_secret);
    if (news.type === 'notice' && news.trouble) address.url.pathname = address.url.pathname.replace(/\/?$/, '/fail');
    const headers = { 'content-type': 'text/plain; charset=utf-8' };
    return (await exchange(errand, address, { method: 'POST', headers, body })).delivery;
  },
};
