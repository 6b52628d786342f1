import { printable } from '../../base/text.ts';

const NUMBERED = /^[#\s]*(?:[>❯] *)?\d+ *[|│]/;
const GUTTER = /^[#\s]*[|│]/;
const CARET = /^[#\s]*(?:[|│] *)?[-~]*\^[\^~]*(?: |$)/;
const PYTHON_FRAME = /^\s*(?:File ".*", line \d+|\S+\.py:\d+: in )/;
const PYTEST_MARK = /^> {3}/;
const MAX_LINE = 10_000;

/**
 * The lines of a command's output, without the source code that runners and compilers quote around an error. That code
 * holds the text that a test expects, whatever went wrong.
 */
export function ownLines(output: string): string[] {
  const lines = printable(output).split('\n');
  const heads = lines.map((line) => line.slice(0, MAX_LINE));
  const quoted = new Set(heads.flatMap((_, at) => quotedAround(heads, at)));
  return lines.filter((_, at) => !quoted.has(at));
}

/** The lines that the marker on this line shows to be source. */
function quotedAround(lines: string[], at: number): number[] {
  const line = lines[at] ?? '';
  if (PYTHON_FRAME.test(line)) return /^\s{4}(?!\s*File ")/.test(lines[at + 1] ?? '') ? [at + 1] : [];
  if (PYTEST_MARK.test(line)) return [at, ...stretch(lines, at, -1, (other) => /^(?: {4}|$)/.test(other))];
  if (!CARET.test(line)) return [];
  if (!GUTTER.test(line)) return [at - 1];
  const inFrame = (other: string): boolean => NUMBERED.test(other) || GUTTER.test(other);
  const frame = [...stretch(lines, at, -1, inFrame), ...stretch(lines, at, 1, inFrame)];
  return frame.filter((other) => NUMBERED.test(lines[other] ?? ''));
}

function stretch(lines: string[], from: number, step: 1 | -1, belongs: (line: string) => boolean): number[] {
  const found: number[] = [];
  for (let at = from + step; lines[at] !== undefined && found.length < 200; at += step) {
    if (!belongs(lines[at] ?? '')) break;
    found.push(at);
  }
  return found;
}
