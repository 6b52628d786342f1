// The four things that `council` can start, each from the command's arguments.
import { resolve } from 'node:path';
import { badInput } from '../base/errors.ts';
import { findProject } from '../base/places.mjs';
import { arbitration } from '../protocols/council/arbitration.ts';
import type { Output } from '../protocols/council/ballot/envelope.ts';
import { followUp } from '../protocols/council/follow-up.ts';
import {
  earlierCouncil,
  type FrameFlags,
  MAX_QUESTION_BYTES,
  makeConflict,
  makeFrame,
} from '../protocols/council/input.ts';
import { councilVote } from '../protocols/council/protocol.ts';
import type { Settings } from '../protocols/council/record.ts';
import type { Severity } from '../protocols/review/findings.ts';
import { review } from '../protocols/review/review.ts';
import { inputName, readInput, textOrStdin } from './input.ts';
import { type RunFlags, startRun } from './runs.ts';

export const COUNCIL_PROTOCOLS = [councilVote, followUp, arbitration, review];

const NO_INTENT = 'No intent was given: infer it from the change.';

interface Flags extends RunFlags, FrameFlags, Omit<Settings, 'seats'> {
  seats?: string[];
  output: Output;
  file?: string;
  followUp?: string;
  conflict?: string;
  diff?: string | true;
  intent?: string;
  sarif?: string;
  failOn?: Severity;
}

export async function startCouncil(argument: string | undefined, flags: Flags): Promise<void> {
  const { seats = [], rounds, timeout, stopAt, clerk, experiments, output, diff, failOn, sarif } = flags;
  const common = {
    settings: { seats, rounds, timeout, stopAt, clerk, experiments },
    output,
    confirm: flags.host ?? false,
  };
  const run = { command: 'council', flags };
  const asked = await readAsked(argument, flags);

  if (flags.conflict) {
    const conflict = makeConflict(findProject(), asked, inputName(flags.conflict));
    return startRun(arbitration, { ...run, subject: conflict['CONFLICT TYPE'], input: { ...common, conflict } });
  }
  const frame = makeFrame(diff ? asked || NO_INTENT : asked, flags);
  const { question: subject, options } = frame;
  if (diff) {
    const input = { ...common, frame, revision: diff === true ? null : diff, failOn, sarif: sarif && resolve(sarif) };
    return startRun(review, { ...run, subject: asked || 'The current change', input });
  }
  if (flags.followUp) {
    const earlier = earlierCouncil(findProject(), flags.followUp);
    return startRun(followUp, { ...run, subject, input: { ...common, ...earlier, text: subject, options } });
  }
  return startRun(councilVote, { ...run, subject, input: { ...common, frame } });
}

function readAsked(
  argument: string | undefined,
  { file, conflict, intent, diff, sarif, failOn }: Flags,
): Promise<string> {
  if (!diff && (intent ?? sarif ?? failOn) !== undefined) {
    throw badInput('--intent, --sarif and --fail-on belong to a review.', 'Add --diff.');
  }
  if ([argument, file, conflict, intent].filter((given) => given !== undefined).length > 1) {
    throw badInput('The text for the council is given twice.', 'Give it once: as an argument, or by one flag.');
  }
  const path = file ?? conflict;
  return path ? readInput(path, MAX_QUESTION_BYTES) : textOrStdin(argument ?? intent ?? '', MAX_QUESTION_BYTES);
}
