import { EXIT } from './lib/base/errors.ts';
import { findProject } from './lib/base/places.mjs';
import { command, main } from './lib/cli/command.ts';
import { print } from './lib/cli/print.ts';
import { describeFindings, runChecks } from './lib/doctor/checks.ts';
import { checkHooks } from './lib/doctor/hooks.ts';
import { checkDependencies, checkFolders, checkGit, checkNode, checkSandbox } from './lib/doctor/machine.ts';
import { checkConfig, checkSeats } from './lib/doctor/settings.ts';

main(
  command(
    'doctor',
    'Check Node, git, dependencies, config, seats, hooks and the sandbox, and say how to mend each fault.',
  )
    .option('--probe', 'also ask each seat for one word')
    .action(async ({ probe = false }) => {
      const project = findProject();
      const checks = await runChecks({
        node: checkNode,
        git: checkGit,
        dependencies: checkDependencies,
        folders: () => checkFolders(project),
        config: () => checkConfig(project),
        seats: () => checkSeats(project, probe),
        hooks: () => checkHooks(project),
        sandbox: checkSandbox,
      });
      const ok = checks.every(({ status }) => status !== 'fault');
      print({ ok, checks }, () => describeFindings(checks));
      if (!ok) process.exitCode = EXIT.checkFailed;
    }),
);
