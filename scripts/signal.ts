import { badInput } from './lib/base/errors.ts';
import { findProject } from './lib/base/places.mjs';
import { command, main } from './lib/cli/command.ts';
import { follow, waitFlag } from './lib/cli/follow.ts';
import { textOrStdin } from './lib/cli/input.ts';
import { postSignal } from './lib/cli/replies.ts';
import { findRun } from './lib/run/store/runs.ts';

const MAX_SIGNAL_BYTES = 100_000;

main(
  command('signal', "Give a run the user's word: ship it, stop, a correction or a new fact.")
    .argument('<run>', "a run's id, or `last`")
    .argument('<text>', 'what the user said, or `-` for stdin')
    .addOption(waitFlag())
    .action(async (id: string, argument: string, flags: { wait?: number }) => {
      const run = findRun(findProject(), id);
      const text = (await textOrStdin(argument, MAX_SIGNAL_BYTES)).trim();
      if (!text) throw badInput('The signal is empty.', 'Give the words that the user said.');
      postSignal(run, text);
      await follow(run, flags);
    }),
);
