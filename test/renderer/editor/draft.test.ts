import { expect, test } from 'vitest';
import { listProblems, specsOf, withValue } from '../../../renderer/editor/draft.ts';

test('a change keeps every other field, and leaves the old draft alone', () => {
  const draft = { market: { open: '09:00' }, actions: [{ id: 'a', timeout: 5 }, { id: 'b' }] };
  expect(withValue(draft, 'actions.0.id', 'post')).toEqual({
    market: { open: '09:00' },
    actions: [{ id: 'post', timeout: 5 }, { id: 'b' }],
  });
  expect(draft.actions[0].id).toBe('a');
});

test('clearing the last field of an object removes the object', () => {
  const priced = withValue({ agent: { kind: 'openai' } }, 'agent.price.input', 3);
  expect(priced).toEqual({ agent: { kind: 'openai', price: { input: 3 } } });
  expect(withValue(priced, 'agent.price.input', undefined)).toStrictEqual({ agent: { kind: 'openai' } });
});

test('a list makes one job for each distinct symbol', () => {
  expect(specsOf({ symbol: ' spy, 7203.T  SPY;BTC-USD,' }).map(({ symbol }) => symbol)).toEqual([
    'SPY',
    '7203.T',
    'BTC-USD',
  ]);
  expect(specsOf({ symbol: '' })).toEqual([{ symbol: '' }]);
});

test("one instrument's price file or broker symbol is refused for a list", () => {
  const single = { prices: { kind: 'csv', path: 'spy.csv' }, actions: [{ kind: 'alpaca-paper', symbol: 'SPY' }] };
  expect(listProblems({ ...single, symbol: 'SPY' })).toEqual([]);
  expect(listProblems({ ...single, symbol: 'SPY QQQ' }).map(({ field }) => field)).toEqual([
    'prices.path',
    'actions.0.symbol',
  ]);
});
