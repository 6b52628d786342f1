import { badInput } from './lib/base/errors.ts';
import { type BugFlags, readBug, startDebugging, withBugFlags } from './lib/cli/bug.ts';
import { commaList, command } from './lib/cli/command.ts';
import { protocolMain } from './lib/cli/runs.ts';
import { warRoom } from './lib/protocols/war-room/protocol.ts';

protocolMain(
  withBugFlags(command('war-room', 'Put a team on a stubborn bug, and get a reviewed fix to apply.'))
    .option('--seats <keys>', 'these seats join the hypothesizer (default: the usable ones)', (keys) => commaList(keys))
    .option('--no-seats', 'show the code to no other vendor')
    .action(async (problem: string | undefined, flags: BugFlags & { seats?: string[] | false }) => {
      if (flags.seats === false && flags.headless) throw badInput('--headless needs seats.', 'Leave out --no-seats.');
      const seats = flags.seats === false ? null : (flags.seats ?? []);
      await startDebugging(warRoom, { ...(await readBug(problem, flags)), seats }, flags, seats ?? undefined);
    }),
  [warRoom],
);
