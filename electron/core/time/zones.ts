import { Temporal } from 'temporal-polyfill';

/** A time that a clock change skips moves forward by the gap; a repeated time means its first occurrence. */
export function instantAt(date: string, time: string, zone: string): number {
  return Temporal.PlainDateTime.from(`${date}T${time}`).toZonedDateTime(zone).epochMilliseconds;
}

export function dateAt(at: number, zone: string): string {
  return new Temporal.ZonedDateTime(BigInt(Math.floor(at)) * 1_000_000n, zone).toPlainDate().toString();
}

export function hostZone(): string {
  return Temporal.Now.timeZoneId();
}
