import { digits, printable } from '../../base/text.ts';
import type { CommandResult } from '../types.ts';

const HEAD = 2500;
const TAIL = 3500;

/** A run as it is stored and shown: the start and the end of its output. */
export function clipped({ command, ended, code, passed, output, ms }: CommandResult): CommandResult {
  const text = printable(output).trimEnd();
  const gap = `\n[${digits(text.length - HEAD - TAIL)} characters left out]\n`;
  const short = text.length > HEAD + TAIL + gap.length ? text.slice(0, HEAD) + gap + text.slice(-TAIL) : text;
  return { command, ended, code, passed, output: short, ms };
}
