// A loopback stand-in for Yahoo's chart endpoint.
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';

/** An instant, and the price of the whole bar or null for an empty row. */
export type Quote = [at: string, price: number | null];

export async function startYahoo(answer: (response: ServerResponse) => void) {
  const requests: URL[] = [];
  const server = createServer((request, response) => {
    requests.push(new URL(request.url ?? '', 'http://127.0.0.1'));
    answer(response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const stop = () => new Promise<void>((resolve) => server.close(() => resolve()).closeAllConnections());
  onTestFinished(stop);
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests, stop };
}

export function chartReply(quotes: Quote[], meta: Record<string, unknown> = {}) {
  const timestamp = quotes.map(([at]) => Date.parse(at) / 1000);
  const prices = quotes.map(([, price]) => price && Math.fround(price));
  const period = { timezone: 'EST', start: 0, end: 1, gmtoffset: -18_000 };
  const series = {
    open: prices,
    high: prices,
    low: prices,
    close: prices,
    volume: prices.map((price) => price && 1000),
  };
  const result = {
    meta: {
      currency: 'USD',
      symbol: 'SPY',
      exchangeName: 'PCX',
      instrumentType: 'ETF',
      firstTradeDate: 728_317_800,
      regularMarketTime: timestamp.at(-1) ?? 0,
      gmtoffset: -18_000,
      timezone: 'EST',
      exchangeTimezoneName: 'America/New_York',
      regularMarketPrice: 1,
      priceHint: 2,
      currentTradingPeriod: { pre: period, regular: period, post: period },
      dataGranularity: '1d',
      range: '',
      validRanges: ['1d', 'max'],
      ...meta,
    },
    ...(quotes.length ? { timestamp, indicators: { quote: [series] } } : { indicators: { quote: [{}] } }),
  };
  return (response: ServerResponse) => response.end(JSON.stringify({ chart: { result: [result], error: null } }));
}
