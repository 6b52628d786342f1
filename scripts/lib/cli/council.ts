// The four things that `council` can start, each from the command's arguments.
import { badInput } from '../base/errors.ts';
import { findProject } from '../base/places.mjs';
import { arbitration } from '../protocols/council/arbitration.ts';
import type { Output } from '../protocols/council/ballot/envelope.ts';
import { followUp } from '../protocols/council/follow-up.ts';
import { earlierCouncil, MAX_QUESTION_BYTES, makeConflict, makeFrame } from '../protocols/council/input.ts';
import { councilVote } from '../protocols/council/protocol.ts';
import type { Settings } from '../protocols/council/record.ts';
import { inputName, readInput, textOrStdin } from './input.ts';
import { type ReviewFlags, reviewInput } from './review.ts';
import { startRun } from './runs.ts';

/** It is large, and only `--diff` needs it. */
const loadReview = async () => (await import('../protocols/review/protocol.ts')).review;

export const councilProtocols = async () => [councilVote, followUp, arbitration, await loadReview()];

interface Flags extends ReviewFlags, Omit<Settings, 'seats'> {
  output: Output;
  followUp?: string;
  conflict?: string;
  diff?: string | true;
}

export async function startCouncil(argument: string | undefined, flags: Flags): Promise<void> {
  const { seats = [], rounds, timeout, stopAt, clerk, experiments, output, diff } = flags;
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
  if (diff) {
    const input = reviewInput(asked, diff === true ? undefined : diff, flags);
    return startRun(await loadReview(), { ...run, subject: asked || 'The current change', input });
  }
  const frame = makeFrame(asked, flags);
  const { question: subject, options } = frame;
  if (flags.followUp) {
    const earlier = earlierCouncil(findProject(), flags.followUp);
    return startRun(followUp, { ...run, subject, input: { ...common, ...earlier, text: subject, options } });
  }
  return startRun(councilVote, { ...run, subject, input: { ...common, frame } });
}

function readAsked(
  argument: string | undefined,
  { file, conflict, intent, diff, sarif, failOn, markdown, exclude, minSeats }: Flags,
): Promise<string> {
  if (!diff && (intent ?? sarif ?? failOn ?? markdown ?? exclude ?? minSeats) !== undefined) {
    throw badInput(
      '--intent, --sarif, --fail-on, --markdown, --exclude and --min-seats belong to a review.',
      'Add --diff.',
    );
  }
  if ([argument, file, conflict, intent].filter((given) => given !== undefined).length > 1) {
    throw badInput('The text for the council is given twice.', 'Give it once: as an argument, or by one flag.');
  }
  const path = file ?? conflict;
  return path ? readInput(path, MAX_QUESTION_BYTES) : textOrStdin(argument ?? intent ?? '', MAX_QUESTION_BYTES);
}
