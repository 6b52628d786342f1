import { resolve } from 'node:path';
import { isInside } from './lib/base/files.ts';
import { findProject } from './lib/base/places.mjs';
import { tell } from './lib/base/terminal.ts';
import { commaList, command, seconds, wholeNumber } from './lib/cli/command.ts';
import { inputName, readInput } from './lib/cli/input.ts';
import { print } from './lib/cli/print.ts';
import { protocolMain, type RunFlags, startRun } from './lib/cli/runs.ts';
import { evaluation } from './lib/protocols/council/eval/evaluation.ts';
import { readQuestions, recordedTrial } from './lib/protocols/council/eval/questions.ts';
import { scoresOf, scoresReport } from './lib/protocols/council/eval/scores.ts';
import type { Settings } from './lib/protocols/council/record.ts';
import { MAX_ROUNDS } from './lib/protocols/council/rules.ts';
import { toMarkdown } from './lib/report/markdown.ts';

interface Flags extends RunFlags {
  seats?: string[];
  rounds: number;
  timeout?: number;
  limit?: number;
  recorded?: boolean;
}

protocolMain(
  command('eval', 'Measure your council on questions with known answers.')
    .argument('<file>', 'JSON Lines of {question, options, gold}; `-` for stdin')
    .option('--seats <keys>', 'these seats, or `all` (default: up to five usable ones)', commaList)
    .option('--rounds <n>', 'hold at most this many rounds for each question', wholeNumber(1, MAX_ROUNDS), MAX_ROUNDS)
    .option('--timeout <seconds>', 'for each seat in each round', seconds)
    .option('--limit <n>', 'take only the first questions', wholeNumber(1, 1_000_000))
    .option('--recorded', "score each line's own `responses`, and ask no model")
    .action(async (file: string, flags: Flags) => {
      const source = inputName(file);
      const known = readQuestions(await readInput(file), source).slice(0, flags.limit);
      if (flags.recorded) {
        const scores = scoresOf(known.map(recordedTrial));
        return print(scores, () => toMarkdown(scoresReport(scores, source)));
      }
      if (file !== '-' && isInside(findProject().root, resolve(file))) {
        tell(`Unless git ignores ${file}, the seats can read its answers. Keep it outside the project.`);
      }
      const { seats = [], rounds, timeout } = flags;
      const settings: Settings = { seats, rounds, timeout, stopAt: 'rebuttal', clerk: false, experiments: false };
      const questions = known.map(({ question, options, gold }) => ({ question, options, gold }));
      return startRun(evaluation, { command: 'eval', subject: source, input: { source, questions, settings }, flags });
    }),
  [evaluation],
);
