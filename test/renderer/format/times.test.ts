import { expect, test } from 'vitest';
import { dayAndTime, duration, relative } from '../../../renderer/format/times.ts';

test.each([
  [0, '0 s'],
  [59_999, '59 s'],
  [3_605_000, '1 h'],
  [7_140_000, '1 h 59 min'],
  [90_000_000, '1 d 1 h'],
])('%i ms is %s', (ms, text) => expect(duration(ms)).toBe(text));

test('a relative time has one unit', () => {
  const now = Date.parse('2027-01-05T03:00:00Z');
  expect(relative('2027-01-05T02:59:30Z', now)).toBe('just now');
  expect(relative('2027-01-05T00:10:00Z', now)).toBe('2 h ago');
});

test("an instant takes its zone's date, and shows seconds only when it has some", () => {
  expect(dayAndTime('2027-01-05T03:00:00Z', 'America/New_York')).toBe('Mon 4 Jan, 22:00');
  expect(dayAndTime('2027-01-04T15:00:30Z', 'Asia/Tokyo')).toBe('Tue 5 Jan, 00:00:30');
});
