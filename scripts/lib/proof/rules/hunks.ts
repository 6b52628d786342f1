import { diffArrays } from 'diff';

/** A file that a change touches, as text; absent on the side that lacks it. */
export interface Edit {
  path: string;
  before?: string;
  after?: string;
}

/** Neighbouring changed lines. `from` and `to` count the lines above them in the old and in the new text. */
export interface Hunk {
  from: number;
  to: number;
  removed: string[];
  added: string[];
}

/** A file with more changed lines than this counts as rewritten, in one hunk. */
const MAX_CHANGED_LINES = 2000;
/** A longer line is data or minified, and no rule reads it. */
const MAX_LINE = 2000;
const COMMENT = /^\s*(?:$|\/\/|\/\*|\*(?:\s|\/|$)|#(?![[!]|include|define|if|else|endif|\w+\s*[=(;])|--\s|<!--)/;

const known = new WeakMap<Edit, Hunk[]>();

export const linesOf = (text = ''): string[] => (text ? text.split('\n') : []);

export const isTooLong = (line: string): boolean => line.length > MAX_LINE;

export const isCodeLine = (line: string): boolean => !isTooLong(line) && !COMMENT.test(line);

export const indentOf = (line: string): number => line.length - line.trimStart().length;

/** `skipTests` is two words, and `latest` one. */
export const inWords = (code: string): string => code.replace(/(?<=[a-z])(?=[A-Z])/g, ' ');

export function hunksOf(edit: Edit): Hunk[] {
  const hunks = known.get(edit) ?? diffLines(linesOf(edit.before), linesOf(edit.after));
  known.set(edit, hunks);
  return hunks;
}

/** The lines of code that an edit adds, each with its number. */
export const addedLines = (edit: Edit): { text: string; line: number }[] =>
  hunksOf(edit)
    .flatMap(({ to, added }) => added.map((text, at) => ({ text, line: to + at + 1 })))
    .filter(({ text }) => isCodeLine(text));

/** The new text without these of its hunks. */
export function takenBack(edit: Edit, hunks: readonly Hunk[]): string {
  const lines = linesOf(edit.after);
  const undo = (rest: string[], { to, added, removed }: Hunk): string[] =>
    rest.slice(0, to).concat(removed, rest.slice(to + added.length));
  return hunks.reduceRight(undo, lines).join('\n');
}

/** The lines that open the blocks around a line, by indentation, and the `[section]` that it stands in. */
export function headingsAbove(lines: string[], at: number): string[] {
  const headings: string[] = [];
  let indent = indentOf(lines[at] ?? '');
  for (const line of lines.slice(0, at).reverse().filter(isCodeLine)) {
    if (/^\[[^,]+\]\s*$/.test(line)) return [...headings, line];
    if (indentOf(line) < indent) headings.push(line);
    indent = Math.min(indent, indentOf(line));
  }
  return headings;
}

export function diffLines(before: string[], after: string[]): Hunk[] {
  const bare = (lines: string[]): string[] => lines.map((line) => line.trimEnd());
  const parts = diffArrays(bare(before), bare(after), { maxEditLength: MAX_CHANGED_LINES });
  if (!parts) return [{ from: 0, to: 0, removed: before, added: after }];
  const hunks: Hunk[] = [];
  let [from, to] = [0, 0];
  let open: Hunk | undefined;
  for (const { added, removed, count } of parts) {
    open = added || removed ? (open ?? { from, to, removed: [], added: [] }) : undefined;
    if (open && hunks.at(-1) !== open) hunks.push(open);
    if (!added) from += count;
    if (!removed) to += count;
    if (open) Object.assign(open, { removed: before.slice(open.from, from), added: after.slice(open.to, to) });
  }
  return hunks;
}
