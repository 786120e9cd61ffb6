// A loopback stand-in for Yahoo's chart endpoint.
import { loopback, type Reply } from './loopback.ts';

/** An instant, and the price of the whole bar or null for an empty row. */
export type Quote = [at: string, price: number | null];

export const NOT_FOUND = {
  chart: { result: null, error: { code: 'Not Found', description: 'No data found, symbol may be delisted' } },
};

export function startYahoo(reply: Reply) {
  return loopback(({ url }) =>
    url.pathname.startsWith('/v8/finance/chart/') ? reply : { status: 404, body: NOT_FOUND },
  );
}

export function chartReply(quotes: Quote[], meta: Record<string, unknown> = {}): Reply {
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
  return { status: 200, body: { chart: { result: [result], error: null } } };
}
