import { badInput } from './lib/base/errors.ts';
import { type BugFlags, readBug, startDebugging, withBugFlags } from './lib/cli/bug.ts';
import { commaList, command } from './lib/cli/command.ts';
import { protocolMain } from './lib/cli/runs.ts';
import { debugLoop } from './lib/protocols/debug-loop/protocol.ts';

protocolMain(
  withBugFlags(command('debug-loop', 'Find the root cause of a bug, and fix it until code can prove it.'))
    .option('--seats <keys>', 'with --headless: who takes the roles, strongest first', commaList)
    .action(async (problem: string | undefined, flags: BugFlags & { seats?: string[] }) => {
      if (flags.seats && !flags.headless)
        throw badInput("The loop's roles go to seats only with --headless.", 'Give it too.');
      await startDebugging(debugLoop, await readBug(problem, flags), flags, flags.seats);
    }),
  [debugLoop],
);
