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

/** Left to itself, Node would first let V8 finish a collection. Output that a slow reader has yet to take comes first. */
export function exitIfAllIsPrinted(): void {
  if (process.stdout.writableLength + process.stderr.writableLength === 0) process.exit();
}
