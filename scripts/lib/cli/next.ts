import type { Command } from 'commander';
import { badInput } from '../base/errors.ts';
import { findProject } from '../base/places.mjs';
import { takeBack } from '../run/store/handout.ts';
import { unread } from '../run/store/inbox.mjs';
import { findRun, type Run } from '../run/store/runs.ts';
import { repeated } from './command.ts';
import { follow, waitFlag } from './follow.ts';
import { readInput } from './input.ts';
import { collectAnswers, MAX_POSTED_BYTES, postAnswer, postFailure } from './replies.ts';

interface Flags {
  answer?: string[];
  reply?: string[];
  fail?: string[];
  restart?: boolean;
  wait?: number;
}

/** Makes a command of `next`. With `visit`, it first takes in the news itself. */
export const asNext = (program: Command, visit?: (run: Run) => Promise<void>): Command =>
  program
    .argument('<run>', "a run's id, or `last`")
    .option('--answer <step-and-file...>', "STEP FILE: a step's answer, from a file or `-`")
    .option('--reply <step-and-text...>', "STEP TEXT: the user's answer to a question")
    .option('--fail <step>', 'give a step up', repeated)
    .option('--restart', 'hand out again the steps whose subagents are gone')
    .addOption(waitFlag())
    .action(async (id: string, flags: Flags) => {
      const run = findRun(findProject(), id);
      for (const [step, file] of pairs('--answer', flags.answer))
        postAnswer(run, step, await readInput(file, MAX_POSTED_BYTES));
      for (const [step, text] of pairs('--reply', flags.reply)) postAnswer(run, step, text);
      for (const step of flags.fail ?? []) postFailure(run, step);
      collectAnswers(run);
      if (flags.restart) takeBack(run);
      if (visit && unread(run).length > 0) await visit(run);
      await follow(run, flags);
    });

function pairs(flag: string, words: string[] = []): [string, string][] {
  if (words.length % 2 === 1)
    throw badInput(`${flag} takes a step and one more argument.`, 'Quote text that has spaces.');
  return words.flatMap((word, at) => (at % 2 === 0 ? [[word, words[at + 1] as string]] : []));
}
