import { expect, test } from 'vitest';
import { move } from '../../../renderer/overview/gridKeys.ts';

const nights = { spy: ['2026-05-29', '2026-06-01'], new: [], btc: ['2026-05-30', '2026-05-31', '2026-06-01'] };
const press = (key, job, session_date) =>
  move({ job, session_date }, key, Object.keys(nights), (id, date) => nights[id].includes(date));

test('left and right step over a weekend, and stop at the ends', () => {
  expect(press('ArrowLeft', 'spy', '2026-06-01')).toEqual({ job: 'spy', session_date: '2026-05-29' });
  expect(press('ArrowRight', 'spy', '2026-05-29')).toEqual({ job: 'spy', session_date: '2026-06-01' });
  expect(press('ArrowRight', 'spy', '2026-06-01')).toBeUndefined();
});

test('up and down land on the nearest night of the next job that has one', () => {
  expect(press('ArrowUp', 'btc', '2026-05-30')).toEqual({ job: 'spy', session_date: '2026-05-29' });
  expect(press('ArrowDown', 'spy', '2026-06-01')).toEqual({ job: 'btc', session_date: '2026-06-01' });
});
