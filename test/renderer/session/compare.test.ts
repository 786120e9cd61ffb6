import { expect, test } from 'vitest';
import { compare } from '../../../renderer/session/compare.ts';

const standing = { decision: 'buy', reason: 'Up', confidence: 0.6, extra: { stop_loss: 95 } };

test("a fenced payload is set beside the decision, the agent's own fields included", () => {
  const payload = 'Here:\n```json\n{"decision": "sell", "target": [1, 2]}\n```';
  expect(compare(standing, payload, ['decision', 'stop_loss', 'target'])).toEqual([
    { field: 'decision', stands: 'buy', offered: 'sell' },
    { field: 'stop_loss', stands: '95', offered: '(not given)' },
    { field: 'target', stands: '(not given)', offered: '[1,2]' },
  ]);
});

test('a payload that cannot be read is pointed to, not guessed at', () => {
  expect(compare(standing, '{"reason": "cut sho', ['reason'])).toEqual([
    { field: 'reason', stands: 'Up', offered: 'See the payload' },
  ]);
});
