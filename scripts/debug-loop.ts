import { type BugFlags, readBug, startDebugging, withBugFlags } from './lib/cli/bug.ts';
import { command } from './lib/cli/command.ts';
import { protocolMain } from './lib/cli/runs.ts';
import { debugLoop } from './lib/protocols/debug-loop/protocol.ts';

protocolMain(
  withBugFlags(command('debug-loop', 'Find the root cause of a bug, and fix it until code can prove it.')).action(
    async (problem: string | undefined, flags: BugFlags) =>
      startDebugging(debugLoop, await readBug(problem, flags), flags),
  ),
  [debugLoop],
);
