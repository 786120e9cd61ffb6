// Session dates are YYYY-MM-DD and belong to no zone, so their arithmetic is done in UTC.
const DAY = 86_400_000;
const WEEKDAYS = ['Sun', 'Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat'];
const MONTHS = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec'];

export function addDays(date: string, days: number): string {
  return new Date(Date.parse(date) + days * DAY).toISOString().slice(0, 10);
}

export function daysBetween(from: string, to: string): number {
  return (Date.parse(to) - Date.parse(from)) / DAY;
}

/** The date on the user's own calendar. */
export function localDate(at: string | number): string {
  const moment = new Date(at);
  return new Date(moment.getTime() - moment.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

export function weekdayName(date: string): string {
  return WEEKDAYS[new Date(date).getUTCDay()] ?? '';
}

export function monthName(date: string): string {
  return MONTHS[new Date(date).getUTCMonth()] ?? '';
}

/** Mon 4 Jan */
export function shortDate(date: string): string {
  return `${weekdayName(date)} ${Number(date.slice(8))} ${monthName(date)}`;
}

/** Mon 4 Jan 2027 */
export function longDate(date: string): string {
  return `${shortDate(date)} ${date.slice(0, 4)}`;
}
