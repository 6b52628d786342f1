import { printable } from '../base/text.ts';

/** Read from the arguments, because even a usage error must honour it. */
export function wantsJson(): boolean {
  const end = process.argv.indexOf('--');
  return process.argv.slice(2, end < 0 ? undefined : end).includes('--json');
}

/** Prints a command's result: the value under `--json`, else the text for people. */
export function print(value: unknown, text: () => string): void {
  if (wantsJson()) printJson(value);
  else process.stdout.write(`${printable(text()).trimEnd()}\n`);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}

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
