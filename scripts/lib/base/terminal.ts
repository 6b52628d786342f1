import widthOf from 'fast-string-width';
import { sumOf } from './lists.ts';
import { clip, oneLine, printable } from './text.ts';

let told = 0;
let status = '';

/** Progress, notices and warnings: all that is not the result. */
export function tell(text: string): void {
  const shown = printable(text).trimEnd();
  showStatus('');
  process.stderr.write(`${shown}\n`);
  if (process.stderr.isTTY) told += rowsOf(shown);
}

/** One line that the next replaces. Only a terminal gets it. */
export function showStatus(line: string): void {
  if (!process.stderr.isTTY || line === status) return;
  status = line;
  process.stderr.write(`\r\x1b[K${clip(oneLine(line), terminalWidth() - 1)}`);
}

/** How many rows of the screen `tell` has used. */
export const rowsTold = (): number => told;

/** How many rows a terminal needs for a text, once it has wrapped the long lines. */
export const rowsOf = (text: string): number =>
  sumOf(text.split('\n'), (line) => Math.max(1, Math.ceil(widthOf(line) / terminalWidth())));

export const terminalWidth = (): number => Math.max(20, process.stdout.columns || process.stderr.columns || 80);

interface Layout {
  indent?: string;
  /** Which columns hold figures, and so end under each other. */
  alignRight?: (column: number) => boolean;
  /** The least width of the first column, so that tables which follow one another line up. */
  labelWidth?: number;
}

/** Lines whose cells stand under each other, as a terminal draws them: a CJK character or an emoji takes two places. */
export function columns(
  rows: readonly (readonly string[])[],
  { indent = '', alignRight, labelWidth = 0 }: Layout = {},
): string {
  const widths = (rows[0] ?? []).map((_, at) =>
    rows.reduce((most, row) => Math.max(most, widthOf(row[at] ?? '')), at === 0 ? labelWidth : 0),
  );
  const padded = (cell: string, at: number): string => {
    const gap = ' '.repeat(Math.max(0, (widths[at] ?? 0) - widthOf(cell)));
    return alignRight?.(at) ? gap + cell : cell + gap;
  };
  return rows.map((row) => indent + row.map(padded).join('  ').trimEnd()).join('\n');
}
