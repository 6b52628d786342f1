import { printable } from './text.ts';

/** Progress, notices and warnings: all that is not the result. */
export function tell(text: string): void {
  process.stderr.write(`${printable(text).trimEnd()}\n`);
}

/** Lines whose cells stand under each other. */
export function columns(rows: readonly (readonly string[])[], indent = ''): string {
  const width = (column: number): number => rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0);
  const widths = (rows[0] ?? []).map((_, column) => width(column));
  return rows
    .map(
      (row) =>
        indent +
        row
          .map((cell, at) => cell.padEnd(widths[at] ?? 0))
          .join('  ')
          .trimEnd(),
    )
    .join('\n');
}
