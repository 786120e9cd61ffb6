import type { ReactNode } from 'react';
import { Card } from '../ui/layout.tsx';
import { DraftFields, type FieldSpec } from './DraftFields.tsx';

const CALENDAR: FieldSpec = {
  path: 'calendar',
  label: 'Trading days',
  options: [
    ['', 'From the symbol'],
    ['XNYS', 'New York (XNYS)'],
    ['XTKS', 'Tokyo (XTKS)'],
    ['XLON', 'London (XLON)'],
    ['XETR', 'Xetra (XETR)'],
    ['weekdays', 'Monday to Friday'],
    ['daily', 'Every day'],
  ],
};

const WINDOW: FieldSpec[] = [
  { path: 'run_at', label: 'Run at', placeholder: '22:00', required: true },
  { path: 'deadline', label: 'Deadline', placeholder: '23:59', required: true },
  { path: 'timezone', label: 'Time zone', suggestions: Intl.supportedValuesOf('timeZone'), required: true },
  CALENDAR,
];

const LIMITS: FieldSpec[] = [
  { path: 'warn_minutes', type: 'number', label: 'Warning', placeholder: '30', hint: 'Minutes before the deadline.' },
  {
    path: 'max_attempts',
    type: 'number',
    label: 'Most attempts',
    placeholder: '5',
    hint: 'Automatic agent calls a night.',
  },
  { path: 'timeout', type: 'number', label: 'Timeout', placeholder: '600', hint: 'Seconds for one agent call.' },
  { path: 'bars', type: 'number', label: 'Bars in the context', placeholder: '60' },
  { path: 'closed_days', type: 'lines', label: 'Extra closed days', hint: 'Dates such as 2027-01-04, one to a line.' },
  { path: 'context_file', type: 'file', label: 'Context file', hint: 'JSON of your own, such as news or positions.' },
];

export function ScheduleCard({ editing }: { editing: boolean }): ReactNode {
  // A job's record and score belong to its instrument, so that stays as it was added.
  const symbol: FieldSpec = editing
    ? { path: 'symbol', label: 'Symbol', wide: true, disabled: true }
    : {
        path: 'symbol',
        label: 'Symbol',
        wide: true,
        required: true,
        placeholder: 'SPY',
        hint: 'One, or a list such as SPY, 7203.T, BTC-USD. Each becomes a job of its own.',
      };
  const id: FieldSpec = { path: 'id', label: 'Job id', placeholder: 'From the symbol', disabled: editing, wide: true };
  return (
    <Card title="Instrument and window" note="A decision counts only if it is written between these two times">
      <DraftFields fields={[symbol, ...WINDOW]} more={[id, ...LIMITS]} />
    </Card>
  );
}
