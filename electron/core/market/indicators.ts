import { ATR, EMA, MACD, RSI, SMA } from 'trading-signals';
import type { Bar, MarketView } from '#shared/context.ts';

/** The longest average. */
export const INDICATOR_SPAN = 200;
/** A bar further back than this weighs less than 1e-19 in any indicator, which no double can show. */
export const INDICATOR_MEMORY = 600;

export interface Indicators {
  add(bar: Bar): void;
  /** Null where the history is too short. */
  values(): MarketView['indicators'];
}

export function indicators(): Indicators {
  const ofCloses = {
    sma_20: new SMA(20),
    sma_50: new SMA(50),
    sma_200: new SMA(INDICATOR_SPAN),
    ema_20: new EMA(20),
    rsi_14: new RSI(14),
  };
  const atr = new ATR(14);
  const macd = new MACD(new EMA(12), new EMA(26), new EMA(9));
  const fedByCloses = [...Object.values(ofCloses), macd];
  return {
    add(bar) {
      for (const indicator of fedByCloses) indicator.add(bar.close);
      atr.add(bar);
    },
    values: () => ({
      ...Object.fromEntries(Object.entries(ofCloses).map(([name, each]) => [name, rounded(each.getResult())])),
      atr_14: rounded(atr.getResult()),
      macd: rounded(macd.getResult()?.macd ?? null),
      macd_signal: rounded(macd.signal.getResult()),
    }),
  };
}

/** More digits would only cost tokens. */
function rounded(value: number | null): number | null {
  return value === null ? null : Number(value.toPrecision(10));
}
