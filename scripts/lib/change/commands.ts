// Runs approved commands on trees, in throwaway worktrees. Each function is for use inside an action.
import { layReproducer } from '../proof/overlay.ts';
import { runCommands } from '../proof/run-commands.ts';
import { compareSuite } from '../proof/suite.ts';
import type { CommandResult, Job, SuiteComparison } from '../proof/types.ts';
import type { ActionContext } from '../run/flow.ts';
import type { ApprovedCommand } from './approve.ts';

/** How commands run. */
export interface Settings {
  setup?: ApprovedCommand;
  /** Seconds for each command. */
  timeout?: number;
  sandbox?: boolean;
  /** A check takes over the worktrees of the last one. The run must end with `closeWorktrees`. */
  reuse?: boolean;
}

/** A change, as the trees before and after it. */
export interface Trees {
  base: string;
  tree: string;
}

/** What an action gives a check: worktrees named for its step, and an end when the run is cancelled. */
export const jobFor = ({ run, key, abort }: ActionContext, { setup, timeout, sandbox, reuse }: Settings): Job => ({
  holder: key.replaceAll('/', '-'),
  spares: reuse ? run : undefined,
  setup,
  sandbox,
  timeoutMs: timeout && timeout * 1000,
  signal: abort,
});

/** One result for each command that is given, in their order. */
export const runOn = (
  context: ActionContext,
  settings: Settings,
  tree: string,
  commands: readonly (ApprovedCommand | undefined)[],
): Promise<CommandResult[]> =>
  runCommands(context.project, {
    ...jobFor(context, settings),
    tree,
    commands: commands.flatMap((each) => each || []),
  });

/** Whether the change loses a test that passed before it. Null without a suite. */
export const suiteBeforeAndAfter = async (
  context: ActionContext,
  { suite, ...settings }: Settings & { suite?: ApprovedCommand },
  { base, tree }: Trees,
): Promise<SuiteComparison | null> =>
  suite ? compareSuite(context.project, { ...jobFor(context, settings), base, fix: tree, suite }) : null;

/**
 * The commands that pass without the change, and so show nothing about it. They are tried on the base as it was, where
 * a new test of old behaviour is missing, and then with the change's tests, which may extend a file that passed.
 */
export async function passingWithout(
  context: ActionContext,
  settings: Settings,
  { base, tree }: Trees,
  commands: readonly ApprovedCommand[],
): Promise<ApprovedCommand[]> {
  const passing = async (on: string, tried: readonly ApprovedCommand[]): Promise<ApprovedCommand[]> => {
    const runs = await runOn(context, settings, on, tried);
    return tried.filter((_, at) => runs[at]?.passed);
  };
  const found: ApprovedCommand[] = [];
  for (const command of await passing(base, commands)) {
    const withTests = await layReproducer(context.project, { onto: base, from: tree, command });
    found.push(...(withTests.tree === base ? [command] : await passing(withTests.tree, [command])));
  }
  return found;
}
