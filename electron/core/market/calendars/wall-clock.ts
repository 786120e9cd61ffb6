import { DAY, utcDate } from '../../time/units.ts';
import { instantAt } from '../../time/zones.ts';
import { remembering } from './remembering.ts';

/** Too short for the clocks to change and change back. */
const STRETCH = 14 * DAY;

/** `instantAt` for one zone and thousands of dates. Where the clocks do not change, it is a subtraction. */
export function wallClock(zone: string): (date: string, time: string) => number {
  const offsetAt = remembering(
    (stretch: number) => stretch * STRETCH - instantAt(utcDate(stretch * STRETCH), '00:00', zone),
  );
  return (date, time) => {
    const local = Date.parse(`${date}T${time}Z`);
    const stretch = Math.floor(local / STRETCH);
    const offset = offsetAt(stretch);
    return offset === offsetAt(stretch + 1) ? local - offset : instantAt(date, time, zone);
  };
}
