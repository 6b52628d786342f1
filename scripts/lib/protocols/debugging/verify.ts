// Runs the gate on a fix. No model takes part.
import { prove } from '../../proof/prove.ts';
import { runCommands } from '../../proof/run-commands.ts';
import { compareSuite } from '../../proof/suite.ts';
import type { CommandResult, Frozen, Proof, SuiteComparison } from '../../proof/types.ts';
import { type ActionContext, action, type Flow } from '../../run/flow.ts';
import { jobFor } from '../../run/job.ts';
import { overlayTree } from '../../workspace/trees.ts';
import type { Case } from './case.ts';
import type { Gate } from './gate.ts';
import type { Criterion } from './scorecard.ts';

/** Commands that fail while the supposed cause is there, and pass once it is gone. */
export interface Prediction {
  test?: string;
  symptoms: string[];
  /** What they need, which is laid over both sides and is no part of the fix. */
  files: Frozen;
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

interface Trial {
  bug: Case;
  gate: Gate;
  tree: string;
  prediction?: Prediction;
}

interface Check {
  name: string;
  decides: Criterion[];
  run(context: ActionContext, trial: Trial): Promise<Partial<Verification>>;
}

const CHECKS: Check[] = [
  { name: 'prediction', decides: ['prediction'], run: runPrediction },
  { name: 'proof', decides: ['symptom', 'regressions'], run: runProof },
  { name: 'related', decides: ['related'], run: runRelated },
  { name: 'tools', decides: ['regressions'], run: runTools },
];

export const NOTHING_RUN: Verification = {
  proof: null,
  suite: null,
  tools: [],
  related: null,
  prediction: null,
  symptoms: [],
};

/** What failed last time runs first. The rest always follows, since the stop rules compare whole scorecards. */
export function* verify(trial: Trial, failedBefore: readonly Criterion[] = []): Flow<Verification> {
  const urgency = ({ decides }: Check): number => Number(decides.some((each) => failedBefore.includes(each)));
  let found = NOTHING_RUN;
  for (const { name, run } of [...CHECKS].sort((one, other) => urgency(other) - urgency(one))) {
    found = { ...found, ...(yield* action(name, (context) => run(context, trial))) };
  }
  return found;
}

async function runProof(context: ActionContext, { bug, gate, tree }: Trial): Promise<Partial<Verification>> {
  const { suite } = gate.checks;
  const request = { ...jobFor(context, { ...bug, ...gate.checks }), base: bug.base, fix: tree };
  const proof = gate.reproducer && (await prove(context.project, { ...request, ...gate.reproducer, suite }));
  return { proof, suite: proof?.suite ?? (suite ? await compareSuite(context.project, { ...request, suite }) : null) };
}

async function runRelated(context: ActionContext, trial: Trial): Promise<Partial<Verification>> {
  const [related = null] = await runOn(context, trial, trial.tree, [trial.gate.checks.related]);
  return { related };
}

async function runTools(context: ActionContext, trial: Trial): Promise<Partial<Verification>> {
  const commands = [trial.gate.checks.build, trial.gate.checks.lint];
  const after = await runOn(context, trial, trial.tree, commands);
  const before = after.every(({ passed }) => passed) ? [] : await runOn(context, trial, trial.bug.base, commands);
  return { tools: paired(before, after) };
}

async function runPrediction(context: ActionContext, trial: Trial): Promise<Partial<Verification>> {
  if (!trial.prediction) return {};
  const { test, symptoms, files } = trial.prediction;
  const runWithFiles = async (tree: string): Promise<CommandResult[]> =>
    runOn(context, trial, await overlayTree(context.project, tree, files.tree, files.paths), [test, ...symptoms]);
  const before = await runWithFiles(trial.gate.reproducer?.frozen.tree ?? trial.bug.base);
  const runs = paired(before, await runWithFiles(trial.tree));
  return test ? { prediction: runs[0], symptoms: runs.slice(1) } : { symptoms: runs };
}

const runOn = (context: ActionContext, { bug, gate }: Trial, tree: string, commands: (string | undefined)[]) =>
  runCommands(context.project, {
    ...jobFor(context, { ...bug, ...gate.checks }),
    tree,
    commands: commands.flatMap((command) => command || []),
  });

const paired = (before: CommandResult[], after: CommandResult[]): BeforeAndAfter[] =>
  after.map((run, at) => ({ before: before[at] ?? null, after: run }));
