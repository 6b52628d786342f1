import { findProject } from './lib/base/places.mjs';
import { command, main } from './lib/cli/command.ts';
import { follow, waitFlag } from './lib/cli/follow.ts';
import { postApproval } from './lib/cli/replies.ts';
import { findRun } from './lib/run/store/runs.ts';

main(
  command('approve', 'Let a run execute the commands that it asked for, and go on.')
    .argument('<run>', "a run's id, or `last`")
    .argument('<command...>', 'each command exactly as shown, as one quoted argument')
    .addOption(waitFlag())
    .action(async (id: string, commands: string[], flags: { wait?: number }) => {
      const run = findRun(findProject(), id);
      postApproval(run, commands);
      await follow(run, flags);
    }),
);
