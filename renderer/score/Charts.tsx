import { ChartLine } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Score, ScoreCharts } from '#shared/score.ts';
import { percent, signedPercent } from '../format/numbers.ts';
import { Card } from '../ui/layout.tsx';
import { Empty } from '../ui/states.tsx';
import { SimulatedBadge } from '../ui/tones.tsx';
import { Chart } from './Chart.tsx';
import { drawCalibration, drawCandles, drawEquity, drawMargins } from './drawings.ts';

export function Charts({ score, charts }: { score: Score; charts: ScoreCharts }): ReactNode {
  const simulated = score.simulated_prices && <SimulatedBadge />;
  const calibration = charts.calibration.map(
    (group) => `${percent(group.confidence)} sure, ${percent(group.hit_rate)} right`,
  );
  return (
    <div className="halves">
      <Card
        title="Against buying and holding"
        note="Solid: the agent. Dashed: buy and hold. Before costs."
        actions={simulated}
      >
        {charts.equity.length > 1 ? (
          <Chart
            label={`The agent returned ${signedPercent(score.strategy_return)}, buy and hold ${signedPercent(score.buy_and_hold_return)}`}
            draw={drawEquity}
            data={charts}
          />
        ) : (
          <NotYet>Returns start once a decision has been in effect from one open to the next.</NotYet>
        )}
      </Card>
      <Card
        title="Confidence against hit rate"
        note="Confidence across, in per cent, and hit rate up. Each dot counts its decisions."
      >
        {calibration.length > 0 ? (
          <Chart label={calibration.join('; ')} draw={drawCalibration} data={charts} />
        ) : (
          <NotYet>No buy or sell has been scored.</NotYet>
        )}
      </Card>
      <div className="whole">
        <Card
          title={`${score.symbol} and the decisions`}
          note="↑ buy and ↓ sell, at the open where each took effect. × marks a wrong call."
          actions={simulated}
        >
          {charts.bars.length > 0 ? (
            <Chart
              label={`Daily candles of ${score.symbol}, with each buy and sell marked`}
              draw={drawCandles}
              data={charts}
            />
          ) : (
            <NotYet>There are no prices for these nights.</NotYet>
          )}
        </Card>
      </div>
      {charts.margins.length > 0 && (
        <div className="whole short">
          <Card title="Time to spare" note="From each decision to its deadline. A square marks a miss.">
            <Chart label="The margin to the deadline, night by night" draw={drawMargins} data={charts} />
          </Card>
        </div>
      )}
    </div>
  );
}

function NotYet({ children }: { children: string }): ReactNode {
  return (
    <Empty icon={ChartLine} title="Nothing to draw yet">
      {children}
    </Empty>
  );
}
