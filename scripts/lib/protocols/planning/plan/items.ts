// The entries of a plan's lists, with all that a formatter may change evened out.
import type { Line } from './outline.ts';

export interface Item {
  /** The `[M1]` that it begins with, without the brackets. */
  id?: string;
  text: string;
  /** Its nested `Name: value` entries, by lower-case name. */
  fields: Record<string, string>;
  /** The line that it ends on. */
  last: number;
}

const CHECK_BOX = /^(?:(?:\\?\[[ xX✓✔]?\\?\]|[☐☑☒✅])\s*)+/u;
const ID = /^([*_`]{0,3})\\?\[(?:\*\*)?([A-Z]\d{1,4})(?:\*\*)?\\?\]/;
const FIELD = /^[*_]{0,2}(serves|after|paths|run)[*_]{0,2}:(?:\*\*|__)?(.*)$/i;

/** The form in which text is compared and hashed. */
export const canonical = (text: string): string => text.normalize('NFC').replace(/\s+/g, ' ').trim();

export const numbered = <Entry extends object>(letter: string, entries: readonly Entry[]): (Entry & { id: string })[] =>
  entries.map((entry, at) => ({ id: `${letter}${at + 1}`, ...entry }));

export const withId = <Entry extends { id: string }>(
  entries: readonly Entry[] | undefined,
  id: string,
): Entry | undefined => entries?.find((entry) => entry.id === id);

/** A must-have runs from its id to the next one, so nothing can be slipped in between them unhashed. */
export function mustHavesIn(lines: readonly Line[]): Item[] {
  const hasId = ({ text, indent }: Line): boolean => indent < Infinity && /^M/.test(idOf(text) ?? '');
  const bulleted = lines.some((line) => line.marker && hasId(line));
  const first = lines.find(hasId);
  const isWrapped = (line: Line): boolean =>
    !line.apart && !line.marker && (bulleted || line.indent > (first?.indent ?? 0));
  const opens = (line: Line): boolean => hasId(line) && (line === first || !isWrapped(line));
  return grouped(lines, opens).map((group) => itemOf(group, group));
}

export function itemsIn(lines: readonly Line[]): Item[] {
  const depth = lines.find(({ marker }) => marker)?.indent ?? 0;
  const fieldIn = ({ marker, text }: Line) => (marker ? FIELD.exec(text) : null);
  const opens = (line: Line): boolean => line.marker !== '' && line.indent <= depth + 1 && !fieldIn(line);
  return grouped(lines, opens).map((group) => {
    const [own = [], ...nested] = grouped(group, (line) => line === group[0] || fieldIn(line) !== null);
    const fields = nested.map((field) => FIELD.exec(joined(field)) ?? []);
    const named = fields.map(([, name = '', value = '']) => [name.toLowerCase(), value.trim()]);
    return { ...itemOf(own, group), fields: Object.fromEntries(named) };
  });
}

/** The contents of each code span. */
export function codeSpans(text: string): string[] {
  const pieces = text.split(/(`+)/);
  const spans: string[] = [];
  for (let open = 1; open < pieces.length; open += 2) {
    const close = pieces.indexOf(pieces[open] as string, open + 1);
    if (close < 0) break;
    spans.push(pieces.slice(open + 1, close).join(''));
    open = close;
  }
  return spans.map((span) => span.trim());
}

/** Each opening line with those that continue it. A paragraph at the margin belongs to no entry. */
function grouped(lines: readonly Line[], opens: (line: Line) => boolean): Line[][] {
  const groups: Line[][] = [];
  let current: Line[] = [];
  for (const line of lines) {
    const opened = opens(line);
    if (opened || (line.apart && line.indent === 0 && !line.marker)) current = [];
    if (opened) groups.push(current);
    current.push(line);
  }
  return groups;
}

function itemOf(own: readonly Line[], whole: readonly Line[]): Item {
  const written = joined(own).replace(CHECK_BOX, '');
  const [dressed, emphasis = '', id] = ID.exec(written) ?? [];
  const text = dressed ? `[${id}]${written.slice(dressed.length).replace(emphasis, '')}` : written;
  return { id, text: canonical(text), fields: {}, last: whole.at(-1)?.at ?? 0 };
}

const idOf = (text: string): string | undefined => ID.exec(text.replace(CHECK_BOX, ''))?.[2];

const joined = (lines: readonly Line[]): string =>
  canonical(lines.map(({ marker, text }, at) => (at === 0 ? text : marker + text)).join(' '));
