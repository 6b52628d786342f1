import { Option } from 'commander';
import { badInput } from './lib/base/errors.ts';
import { findProject } from './lib/base/places.mjs';
import { commaList, command, repeated, seconds, wholeNumber } from './lib/cli/command.ts';
import { inputName, readInput, textOrStdin } from './lib/cli/input.ts';
import { protocolMain, type RunFlags, startRun } from './lib/cli/runs.ts';
import { arbitration } from './lib/council/arbitration.ts';
import { type Output, outputFlag } from './lib/council/ballot/envelope.ts';
import { followUp } from './lib/council/follow-up.ts';
import { earlierCouncil, type FrameFlags, MAX_QUESTION_BYTES, makeConflict, makeFrame } from './lib/council/input.ts';
import { council } from './lib/council/protocol.ts';
import type { Settings } from './lib/council/record.ts';
import { MAX_ROUNDS } from './lib/council/rules.ts';

interface Flags extends RunFlags, FrameFlags, Omit<Settings, 'seats'> {
  seats?: string[];
  file?: string;
  conflict?: string;
  followUp?: string;
  output: Output;
}

protocolMain(
  command('council', 'Put a question to several models, and get a checked verdict.')
    .argument('[question]', 'the question, or `-` for stdin')
    .option('--file <file>', 'read the question from a file')
    .option('--option <text>', 'an option to choose from; give two to four', repeated)
    .option('--entry <path>', 'where to start reading', repeated)
    .option('--symptom <text>', 'something that was observed', repeated)
    .option('--criterion <text>', 'what a good answer must do', repeated)
    .option('--constraint <text>', 'what cannot change', repeated)
    .option('--seats <keys>', 'these seats, or `all` (default: up to five usable ones)', commaList)
    .option('--rounds <n>', 'hold at most this many rounds', wholeNumber(1, MAX_ROUNDS), MAX_ROUNDS)
    .option('--timeout <seconds>', 'for each seat in each round (default: 300 blind, then 180)', seconds)
    .addOption(
      new Option('--stop-at <point>', 'whether a dissenter gets a rebuttal')
        .choices(['majority', 'rebuttal'])
        .default('rebuttal'),
    )
    .option('--no-clerk', 'make no calls for grouping and minutes')
    .option('--no-experiments', 'do not let seats propose commands to run')
    .addOption(outputFlag())
    .addOption(
      new Option('--follow-up <run>', 'ask a finished council, or the `last`, one more thing').conflicts('seats'),
    )
    .addOption(
      new Option('--conflict <file>', 'arbitrate between a change and its intent').conflicts([
        'followUp',
        'file',
        'option',
      ]),
    )
    .action(async (argument: string | undefined, flags: Flags) => {
      const { seats = [], rounds, timeout, stopAt, clerk, experiments, output } = flags;
      const common = { settings: { seats, rounds, timeout, stopAt, clerk, experiments }, output };
      const run = { command: 'council', flags };
      if (argument !== undefined && (flags.file || flags.conflict)) {
        throw badInput('There is both a question and a file.', 'Give one of them.');
      }

      if (flags.conflict) {
        const text = await readInput(flags.conflict, MAX_QUESTION_BYTES);
        const conflict = makeConflict(findProject(), text, inputName(flags.conflict));
        return startRun(arbitration, { ...run, subject: conflict['CONFLICT TYPE'], input: { ...common, conflict } });
      }
      const asked = await (flags.file
        ? readInput(flags.file, MAX_QUESTION_BYTES)
        : textOrStdin(argument ?? '', MAX_QUESTION_BYTES));
      const frame = makeFrame(asked, flags);
      const { question: subject, options } = frame;
      if (flags.followUp) {
        const earlier = earlierCouncil(findProject(), flags.followUp);
        return startRun(followUp, { ...run, subject, input: { ...common, ...earlier, text: subject, options } });
      }
      return startRun(council, { ...run, subject, input: { ...common, frame, confirm: flags.host ?? false } });
    }),
  [council, arbitration, followUp],
);
