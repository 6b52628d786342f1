import widthOf from 'fast-string-width';
import { printable } from './text.ts';

/** Progress, notices and warnings: all that is not the result. */
export function tell(text: string): void {
  process.stderr.write(`${printable(text).trimEnd()}\n`);
}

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
