// What `review` and `council --diff` share: their flags, and the input that these make.
import { accessSync, constants, mkdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { badInput, errorCode, errorMessage } from '../base/errors.ts';
import { distinct } from '../base/lists.ts';
import { type FrameFlags, makeFrame } from '../protocols/council/input.ts';
import { SEVERITIES, type Severity } from '../protocols/review/findings.ts';
import type { ReviewInput } from '../protocols/review/frame.ts';
import { commaList, repeated, wholeNumber } from './command.ts';
import type { RunFlags } from './runs.ts';

const NO_INTENT = 'No intent was given: infer it from the change.';

export interface ReviewFlags extends RunFlags, FrameFlags {
  seats?: string[];
  timeout?: number;
  file?: string;
  intent?: string;
  exclude?: string[];
  minSeats?: number;
  failOn?: Severity;
  sarif?: string;
  markdown?: string;
  ledger?: string;
}

/** What the seats are told beside the question, and who they are. `subject` is what the criteria apply to. */
export const addFrameFlags = (program: Command, subject: string): Command =>
  program
    .option('--entry <path>', 'where to start reading', repeated)
    .option('--symptom <text>', 'something that was observed', repeated)
    .option('--criterion <text>', `what ${subject} must do`, repeated)
    .option('--constraint <text>', 'what cannot change', repeated)
    .option('--seats <keys>', 'these seats, or `all` (default: up to five usable ones)', commaList);

export const addReviewFlags = (program: Command, prefix = ''): Command =>
  program
    .option('--intent <text>', `${prefix}what the change is for`)
    .option('--exclude <glob>', `${prefix}leave these files unread`, repeated)
    .option('--min-seats <n>', `${prefix}how many seats must answer for a whole review`, wholeNumber(1, 100))
    .addOption(new Option('--fail-on <severity>', `${prefix}exit 1 for a finding this grave`).choices(SEVERITIES))
    .option('--sarif <file>', `${prefix}write the findings as SARIF 2.1.0`)
    .option('--markdown <file>', `${prefix}write a short comment for a pull request`);

/** With no tests, as `council --diff` has it. */
export function reviewInput(intent: string, revision: string | undefined, flags: ReviewFlags): ReviewInput {
  const { seats = [], exclude = [], minSeats, timeout, failOn, host = false } = flags;
  const files = {
    ledger: flags.ledger && writable(flags.ledger, '--ledger'),
    sarif: flags.sarif && writable(flags.sarif, '--sarif'),
    markdown: flags.markdown && writable(flags.markdown, '--markdown'),
  };
  const named = Object.values(files).filter(Boolean);
  if (distinct(named).length < named.length) {
    throw badInput('One file is named for two things.', 'Give --ledger, --sarif and --markdown a file each.');
  }
  const frame = makeFrame(intent.trim() || NO_INTENT, flags);
  return {
    frame,
    revision: revision ?? null,
    exclude,
    seats,
    minSeats,
    timeout,
    failOn,
    files,
    tests: null,
    confirm: host,
  };
}

/** Its real path. Checked before any model is paid, since a run that cannot write its file could never end. */
function writable(given: string, flag: string): string {
  const file = resolve(given);
  const cure = `Give ${flag} a file in a folder that you can write to.`;
  try {
    mkdirSync(dirname(file), { recursive: true });
    accessSync(dirname(file), constants.W_OK);
  } catch (error) {
    if (errorCode(error) === 'ENOSPC') throw error;
    throw badInput(`${file} cannot be written: ${errorMessage(error)}.`, cure);
  }
  if (statSync(file, { throwIfNoEntry: false })?.isFile() === false) throw badInput(`${file} is no plain file.`, cure);
  return join(realpathSync(dirname(file)), basename(file));
}
