import { badInput } from '../base/errors.ts';
import { plural } from '../base/text.ts';

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const UNITS: [name: RegExp, ms: number][] = [
  [/^(h|hours?)$/, HOUR],
  [/^(d|days?)$/, DAY],
  [/^(w|weeks?)$/, 7 * DAY],
  [/^(mo|months?)$/, 30 * DAY],
  [/^(y|years?)$/, 365 * DAY],
];

/** A moment as people name it: `12h`, `3 days ago`, `week`, `today`, `2026-01-31`. Days begin at local midnight. */
export function parseWhen(given: string, now = new Date()): Date {
  const moment = momentOf(given.trim().toLowerCase(), now);
  if (moment && moment <= now) return moment;
  throw badInput(
    `${JSON.stringify(given)} ${moment ? 'lies in the future' : 'is no time that Conclave knows'}.`,
    'Give a span such as 12h, 7d, 2w or 3mo, a date such as 2026-01-31, or one of now, today, yesterday and all.',
  );
}

/** As YYYY-MM-DD. */
export const localDay = (date: Date): string =>
  [date.getFullYear(), date.getMonth() + 1, date.getDate()].map((part) => String(part).padStart(2, '0')).join('-');

/** A column's heading for the time since a moment. */
export function periodSince(moment: Date, now = new Date()): string {
  if (moment.getTime() === 0) return 'All time';
  const hours = Math.round((now.getTime() - moment.getTime()) / HOUR);
  if (moment.toTimeString().startsWith('00:00:00')) return `Since ${localDay(moment)}`;
  return `Last ${hours < 48 ? plural(hours, 'hour') : plural(Math.round(hours / 24), 'day')}`;
}

function momentOf(text: string, now: Date): Date | undefined {
  const midnight = (back: number): Date => new Date(now.getFullYear(), now.getMonth(), now.getDate() - back);
  if (text === 'now') return now;
  if (text === 'all') return new Date(0);
  if (text === 'today' || text === 'yesterday') return midnight(text === 'today' ? 0 : 1);
  if (/^\d{4}-\d\d-\d\d/.test(text)) return isoMoment(text.toUpperCase());
  const [, count = '1', unit = ''] = /^(?:last )?(\d{1,6})? ?([a-z]+)(?: ago)?$/.exec(text) ?? [];
  const ms = UNITS.find(([name]) => name.test(unit))?.[1];
  return ms ? new Date(Math.max(0, now.getTime() - Number(count) * ms)) : undefined;
}

/** Left to itself, Date reads a bare day as UTC, and 30 February as a day in March. */
function isoMoment(text: string): Date | undefined {
  const day = text.slice(0, 10);
  const midnight = new Date(`${day}T00:00`);
  const moment = text === day ? midnight : new Date(text);
  return localDay(midnight) === day && !Number.isNaN(moment.getTime()) ? moment : undefined;
}
