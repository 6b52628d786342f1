import { printRaw } from '../base/output.ts';
import { printable } from '../base/text.ts';

/** Read from the arguments, because even a usage error must honour it. */
export function wantsJson(): boolean {
  const end = process.argv.indexOf('--');
  return process.argv.slice(2, end < 0 ? undefined : end).includes('--json');
}

/** Prints a command's result: the value under `--json`, else the text for people. */
export function print(value: unknown, text: () => string): void {
  if (wantsJson()) printJson(value);
  else printRaw(`${printable(text()).trimEnd()}\n`);
}

export function printJson(value: unknown): void {
  printRaw(`${JSON.stringify(value, null, 2)}\n`);
}
