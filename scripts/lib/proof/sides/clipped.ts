import { digits } from '../../base/text.ts';
import { failingAssertion, readableLog } from '../reports/failing-assertion.ts';
import type { CommandResult } from '../types.ts';

const HEAD = 2500;
const TAIL = 3500;

/** A run as it is stored and shown. */
export function clipped({ command, ended, code, passed, output, ms }: CommandResult): CommandResult {
  return { command, ended, code, passed, output: shortened(readableLog(output).trimEnd(), passed), ms };
}

/** The start of a long log and its end. A failure that would be cut out takes the place of the start. */
function shortened(log: string, passed: boolean): string {
  const startingWith = (head: string): string =>
    `${head}\n[${digits(log.length - head.length - TAIL)} characters left out]\n${log.slice(-TAIL)}`;
  const short = startingWith(log.slice(0, HEAD));
  if (log.length <= short.length) return log;
  if (passed) return short;
  const failure = failingAssertion(log);
  return failingAssertion(short) === failure ? short : startingWith(failure.slice(0, HEAD));
}
