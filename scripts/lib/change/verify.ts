// Runs a change's checks before and after it. No model takes part.
import { prove } from '../proof/prove.ts';
import type { CommandResult, Frozen, Proof, SuiteComparison } from '../proof/types.ts';
import { type ActionContext, action, type Flow } from '../run/flow.ts';
import { overlayTree } from '../workspace/trees.ts';
import type { Approved, ApprovedCommand } from './approve.ts';
import { jobFor, runOn, type Settings, suiteBeforeAndAfter, type Trees } from './commands.ts';
import type { Checks, FrozenReproducer } from './reproducer.ts';

export type ApprovedChecks = Approved<Checks> & Settings;

/** Further commands that are to fail before the change, and pass after it. */
export interface Prediction {
  test?: ApprovedCommand;
  symptoms: ApprovedCommand[];
  /** What they need, which is laid over both sides and is no part of the change. */
  files: Frozen;
}

export interface Subject extends Trees {
  reproducer: FrozenReproducer | null;
  prediction?: Prediction;
  /** The worktree that the change was made in, where files that git ignores may lie. */
  madeIn?: string;
}

export interface BeforeAndAfter {
  /** Null where it did not need to run. */
  before: CommandResult | null;
  after: CommandResult;
}

export interface Verification {
  proof: Proof | null;
  suite: SuiteComparison | null;
  /** Build and lint. */
  tools: BeforeAndAfter[];
  related: CommandResult | null;
  prediction: BeforeAndAfter | null;
  symptoms: BeforeAndAfter[];
}

export const NOTHING_RUN: Verification = {
  proof: null,
  suite: null,
  tools: [],
  related: null,
  prediction: null,
  symptoms: [],
};

type Check = (context: ActionContext, checks: ApprovedChecks, subject: Subject) => Promise<Partial<Verification>>;

const runPrediction: Check = async (context, checks, { prediction, reproducer, base, tree }) => {
  if (!prediction) return {};
  const { test, symptoms, files } = prediction;
  const runWithFiles = async (on: string): Promise<CommandResult[]> =>
    runOn(context, checks, await overlayTree(context.project, on, files.tree, files.paths), [test, ...symptoms]);
  const runs = paired(await runWithFiles(reproducer?.frozen.tree ?? base), await runWithFiles(tree));
  return test ? { prediction: runs[0], symptoms: runs.slice(1) } : { symptoms: runs };
};

const runProof: Check = async (context, checks, subject) => {
  const { reproducer, base, tree } = subject;
  const request = { ...jobFor(context, checks), base, fix: tree, suite: checks.suite };
  const proof = reproducer && (await prove(context.project, { ...request, ...reproducer }));
  return { proof, suite: proof?.suite ?? (await suiteBeforeAndAfter(context, checks, subject)) };
};

const runRelated: Check = async (context, checks, { tree }) => ({
  related: (await runOn(context, checks, tree, [checks.related]))[0] ?? null,
});

/** Runs the build and the lint after the change, and before it too if either fails. */
export async function runTools(
  context: ActionContext,
  checks: ApprovedChecks,
  { base, tree }: Trees,
): Promise<BeforeAndAfter[]> {
  const commands = [checks.build, checks.lint];
  const after = await runOn(context, checks, tree, commands);
  return paired(after.every(({ passed }) => passed) ? [] : await runOn(context, checks, base, commands), after);
}

const CHECKS = {
  prediction: runPrediction,
  proof: runProof,
  related: runRelated,
  tools: async (...given) => ({ tools: await runTools(...given) }),
} satisfies Record<string, Check>;

export type CheckName = keyof typeof CHECKS;

/** Runs every check, a step each, beginning with those in `first`. */
export function* verify(
  checks: ApprovedChecks,
  subject: Subject,
  first: readonly CheckName[] = [],
): Flow<Verification> {
  const names = Object.keys(CHECKS) as CheckName[];
  let found = NOTHING_RUN;
  for (const name of names.sort((one, other) => Number(first.includes(other)) - Number(first.includes(one)))) {
    found = { ...found, ...(yield* action(name, (context) => CHECKS[name](context, checks, subject))) };
  }
  return found;
}

/** For a change that no critic will read: a weakened test counts as lost, and the first check that fails is the last. */
export function* verifyStrictly(
  checks: ApprovedChecks,
  subject: Subject & { reproducer: FrozenReproducer },
): Flow<Verification> {
  const { base, tree, reproducer, madeIn } = subject;
  const proof = yield* action('proof', async (context) => {
    const request = {
      ...jobFor(context, checks),
      ...reproducer,
      base,
      fix: tree,
      suite: checks.suite,
      madeIn,
      strict: true,
    };
    const first = await prove(context.project, request);
    // Code has seen this very tree fail, so a pass of it now means that the bug shows only at times.
    const isFlaky = first.verdict === 'not_reproduced' && first.trees.before === reproducer.frozen.tree;
    return isFlaky && !reproducer.flaky ? prove(context.project, { ...request, flaky: true }) : first;
  });
  const proven = { ...NOTHING_RUN, proof, suite: proof.suite };
  if (proof.verdict !== 'proven') return proven;
  // What the frozen files break is not the fix's doing.
  const trees = { base: reproducer.frozen.tree, tree };
  return { ...proven, tools: yield* action('tools', (context) => runTools(context, checks, trees)) };
}

/** The run of the build or lint that passed before the change, and fails after it. */
export const brokenTool = ({ tools }: Pick<Verification, 'tools'>): CommandResult | undefined =>
  tools.find(({ before, after }) => before?.passed && !after.passed)?.after;

const paired = (before: CommandResult[], after: CommandResult[]): BeforeAndAfter[] =>
  after.map((run, at) => ({ before: before[at] ?? null, after: run }));
