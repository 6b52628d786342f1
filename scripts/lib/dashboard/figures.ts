import { digits, duration } from '../base/text.ts';

/** Under this many, a percentage would claim more than the sample shows. */
const ENOUGH_FOR_A_RATE = 20;
const TWO_HOURS_MS = 7_200_000;

export const NONE = '–';

export const count = (number = 0): string => digits(number);

export const ifAny = (number: number): string => (number > 0 ? count(number) : NONE);

/** "2.5M", or a dash where nothing was reported. */
export const rough = (number: number): string =>
  number > 0 ? number.toLocaleString('en-US', { notation: 'compact' }) : NONE;

/** "3 of 4", with a percentage once the sample can bear one. */
export function share(part: number, whole: number): string {
  if (whole === 0) return NONE;
  const rate = whole >= ENOUGH_FOR_A_RATE ? ` (${Math.round((100 * part) / whole)}%)` : '';
  return `${count(part)} of ${count(whole)}${rate}`;
}

export const time = (ms: number): string => (ms < TWO_HOURS_MS ? duration(ms) : `${(ms / 3_600_000).toFixed(1)} h`);
