import { badInput } from './lib/base/errors.ts';
import { findProject } from './lib/base/places.mjs';
import { tell } from './lib/base/terminal.ts';
import { commaList, command, namedSuite, seconds } from './lib/cli/command.ts';
import { follow } from './lib/cli/follow.ts';
import { type HeadlessFlags, headlessTrustOf, withHeadlessFlags } from './lib/cli/headless.ts';
import { textOrStdin } from './lib/cli/input.ts';
import { findPlan, lockHolds, refuseUnbuildable } from './lib/cli/plan.ts';
import { collectAnswers } from './lib/cli/replies.ts';
import { protocolMain, type RunFlags, startRun } from './lib/cli/runs.ts';
import { implement } from './lib/protocols/implement/protocol.ts';
import type { BuildSettings } from './lib/protocols/implement/state.ts';
import { unfinishedBuild } from './lib/protocols/planning/plan/builds.ts';

type Flags = RunFlags & HeadlessFlags & Omit<BuildSettings, 'headless'>;

protocolMain(
  withHeadlessFlags(command('implement', 'Build a locked plan and nothing else, and check the result.'))
    .argument('[feature]', "a feature's name or its plan's path, or `-` for stdin (default: the only plan)")
    .option(
      '--suite <command>',
      "the project's whole test suite (default: the plan's, or else the one that code finds)",
    )
    .option('--setup <command>', 'installs or builds before the checks, in their throwaway copy')
    .option('--timeout <seconds>', 'for each command', seconds)
    .option('--seats <keys>', 'seats to review and to arbitrate, and with --headless to build', commaList)
    .action(async (feature: string | undefined, flags: Flags) => {
      const headless = headlessTrustOf(flags);
      if (!flags.subagents && !flags.headless) {
        throw badInput(
          'Builders are subagents of the host.',
          'Run /implement in an agent that can start them, or give --headless.',
        );
      }
      const file = findPlan(findProject(), (await textOrStdin(feature ?? '')).trim());
      const verification = await lockHolds(file, 'Nothing was built.');
      if (!verification) return;
      refuseUnbuildable(file);

      const unfinished = unfinishedBuild(file);
      if (unfinished) {
        tell(`Going on with run ${unfinished.id}, as it was started. \`conclave cancel ${unfinished.id}\` ends it.`);
        collectAnswers(unfinished);
        return follow(unfinished, { wait: flags.wait });
      }
      const { seats, setup, timeout, seatTimeout } = flags;
      const suite = namedSuite(flags.suite);
      const input = { file, verification, settings: { seats, suite, setup, timeout, seatTimeout, headless } };
      return startRun(implement, { command: 'implement', subject: file.path, input, flags, needsHost: true });
    }),
  [implement],
);
