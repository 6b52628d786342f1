// The Prove phase: code proves a fix, and then runs the project's build and lint on it.
import type { ApprovedCommand } from '../../change/approve.ts';
import { runOn } from '../../change/commands.ts';
import { type Change, sourceDiff } from '../../change/edit.ts';
import { permit, setupRefusal } from '../../change/trust.ts';
import { NOTHING_RUN, type Subject, type Verification, verifyStrictly } from '../../change/verify.ts';
import { makeSpares } from '../../change/worktree.ts';
import { isSettings } from '../../proof/rules/paths.ts';
import { quoted, someOf } from '../../report/gist.ts';
import { action, type Flow, note, when, within } from '../../run/flow.ts';
import { emit } from '../../run/steps.ts';
import { findCommands } from '../../runners/find-commands.ts';
import { overlayTree } from '../../workspace/trees.ts';
import type { Edit } from './fix.ts';
import {
  type Candidate,
  cannotBeJudged,
  isProven,
  type Judgement,
  judge,
  shortcomings,
  type Try,
  works,
} from './ladder.ts';
import type { Task } from './reproduce.ts';

/** Outside the sandbox, two checks at once could meet on a port or in a database. */
export const checksAtOnce = ({ checks, candidates }: Task): number => (checks.sandbox ? candidates : 1);

/** The proof's worktrees are made ready while the first fixer works. */
export const prepareProof = ({ wantsSpares, checks, reproducer }: Task, isFirst: boolean): Flow<void> =>
  when(isFirst && wantsSpares && !checks.setup, makeSpares('spares', checks, reproducer.frozen.tree));

export function* proveFix(task: Task, { told: _, failure, ...made }: Edit): Flow<Try> {
  const { fixer, name, change, folder, reworks } = made;
  if (failure) return { fixer, name, failure };
  if (reworks && change.tree === reworks.change.tree) return { ...reworks, ...made };

  const refusal = yield* within('setup', setupRefusal(task.trust, task.checks.setup, change.touched, folder));
  const checks = yield* runChecks(task, made, Boolean(refusal));
  const judged: Judgement = refusal
    ? { verdict: 'inconclusive', reason: refusal, doubts: [] }
    : judge(checks, change.touched);
  if (isProven(judged)) judged.doubts.push(...(yield* easedLint(task, change, checks)));

  // A person reads the diff of a fix that works. Any other goes into briefs, where each line costs.
  const diff = yield* action('diff', ({ project }) => sourceDiff(project, change, works(judged) ? 3 : 1));
  const candidate = { ...made, ...judged, checks, diff };
  yield* announce(candidate);
  return candidate;
}

function* runChecks(
  task: Task,
  { change, folder }: Pick<Edit, 'change' | 'folder'>,
  refused: boolean,
): Flow<Verification> {
  if (refused || change.touched.length === 0) return NOTHING_RUN;
  const subject = { base: task.base, tree: change.tree, reproducer: task.reproducer, madeIn: folder };
  const checks = yield* verifyStrictly({ ...task.checks, suite: yield* suiteFor(task, change.tree) }, subject);
  if (cannotBeJudged({ checks })) return (yield* within('spare-suite', verifyBySpareSuite(task, subject))) ?? checks;
  const { verdict, passed, base, fix } = checks.suite ?? {};
  // A test script with no tests behind it is no suite.
  const isEmpty = task.isOwnSuite && verdict === 'inconclusive' && passed === 0 && base?.passed && fix?.passed;
  return isEmpty ? yield* within('no-suite', verifyStrictly({ ...task.checks, suite: undefined }, subject)) : checks;
}

/** The suite was named before there was a fix. It counts only test by test, since any command can exit 0. */
function* verifyBySpareSuite(task: Task, subject: Subject): Flow<Verification | undefined> {
  const { isOwnSuite, spareSuite, trust, checks, reproducer } = task;
  if (!isOwnSuite || !spareSuite || spareSuite === checks.suite) return undefined;
  const why = "The project's suite cannot run. Run this one, which a model named, outside any sandbox?";
  const suite = (yield* permit('approval', trust, why, { suite: spareSuite }))?.suite;
  const verified = suite ? yield* verifyStrictly({ ...checks, suite }, { ...subject, reproducer }) : undefined;
  return verified?.suite?.compared_by === 'exit-code' ? undefined : verified;
}

/** A fix can quiet the lint by changing its script or its rules, so the lint also runs with the settings as they were. */
function* easedLint({ checks }: Task, { before, tree, touched }: Change, { tools }: Verification): Flow<string[]> {
  const settings = touched.filter(isSettings);
  const lint = tools.find(({ after }) => after.command === checks.lint)?.after;
  if (!lint?.passed || settings.length === 0) return [];
  const isEased = yield* action('lint', async (context) => {
    const passesOn = async (on: string): Promise<boolean> =>
      (await runOn(context, checks, on, [checks.lint])).every(({ passed }) => passed);
    return !(await passesOn(await overlayTree(context.project, tree, before, settings))) && (await passesOn(before));
  });
  return isEased ? [`${quoted(lint.command)} passes only with its change to ${someOf(settings)}.`] : [];
}

/** The project's own suite takes in each package that the fix touches. */
function* suiteFor(
  { isOwnSuite, hasPackages, base, checks, trust }: Task,
  tree: string,
): Flow<ApprovedCommand | undefined> {
  if (!isOwnSuite || !hasPackages) return checks.suite;
  const { suite } = yield* action('suite', ({ project }) => findCommands(project, { base, tree }));
  const why = 'The fix touches a package that the suite left out. Run this, outside any sandbox?';
  return (yield* permit('approval', trust, why, { suite }))?.suite ?? checks.suite;
}

function* announce(candidate: Candidate): Flow<void> {
  const { number, name, verdict, checks } = candidate;
  const fields = { skill: 'fix', check: 'proof', outcome: verdict, tests: checks.suite?.passed };
  yield* emit('event', isProven(candidate) ? 'test_passed' : 'test_failed', fields);
  const [why] = shortcomings(candidate);
  if (why) yield* note('notice', `Try ${number} (${name}) ${works(candidate) ? 'is in doubt' : 'failed'}. ${why}`);
}
