// Compares a suite before and after a change, test by test where it reports them.
import type { Project } from '../base/places.mjs';
import { plural } from '../base/text.ts';
import { quoted, someOf } from '../report/gist.ts';
import { changedPaths } from '../workspace/trees.ts';
import { explainLockFiles } from './explain.ts';
import { type Fates, fatesOf, stillLost } from './old-tests.ts';
import { changedLockFiles } from './overlay.ts';
import { isLost, namesOf, type Pair, pairRuns, testsThat, WHOLE_SUITE } from './rules/compare-tests.ts';
import { judge } from './rules/judge.ts';
import { clipped } from './sides/clipped.ts';
import { SetupFailure } from './sides/side.ts';
import { withSides } from './sides/with-sides.ts';
import { type SuiteRequest, SuiteRuns } from './suite-runs.ts';
import type { TestRun } from './test-run.ts';
import type { SuiteComparison, Warning } from './types.ts';

export interface SuiteCheck {
  comparison: SuiteComparison;
  warnings: Warning[];
  /** The first run of each side, if both could be compared. */
  first?: { before: TestRun; after: TestRun };
}

type Findings = Omit<SuiteComparison, 'verdict' | 'reason' | 'base' | 'fix'>;

/** Whether the fix breaks, skips or drops a test that passes on the base. */
export async function compareSuite(project: Project, request: SuiteRequest): Promise<SuiteComparison> {
  const locks = request.setup ? [] : changedLockFiles(await changedPaths(project, request.base, request.fix));
  if (locks.length > 0) {
    const { reason, next } = explainLockFiles(locks);
    return undecided(`${reason} ${next}`);
  }
  return withSides(project, request, async (side) => {
    const runs = new SuiteRuns(project, { base: side('base'), fix: side('fix') }, request);
    return (await checkSuite(runs)).comparison;
  });
}

export async function checkSuite(runs: SuiteRuns, baseHangs = false): Promise<SuiteCheck> {
  try {
    const [before, after] = await runs.onBoth(baseHangs);
    const outputs = { base: clipped(before), fix: clipped(after) };
    const obstacle = obstacleIn(before, after, runs);
    if (obstacle) return { comparison: { ...undecided(obstacle), ...outputs }, warnings: [] };
    const { comparison, warnings } = await compareRuns(before, after, runs);
    return { comparison: { ...comparison, ...outputs }, warnings, first: { before, after } };
  } catch (error) {
    if (!(error instanceof SetupFailure)) throw error;
    return { comparison: { ...undecided(error.message), [error.side]: clipped(error.run) }, warnings: [] };
  }
}

/** Why two runs hold no evidence that the change keeps what worked. */
function obstacleIn(before: TestRun, after: TestRun, { gaps }: SuiteRuns): string | undefined {
  if (before.ended === 'timed-out' && after.ended === 'timed-out') return 'The suite timed out on both sides.';
  if (before.ended === 'timed-out' && !after.passed)
    return 'The suite timed out on the base and fails after the change, so its failures cannot be compared.';
  const hasPasses = testsThat('passed', before).length > 0;
  const isIdle = after.report?.tests.every(({ status }) => status === 'skipped');
  if (after.passed && isIdle && !hasPasses) return 'The suite runs no test.';
  if (before.passed || after.passed || hasPasses) return undefined;
  const judged = judge(before, { edits: [], ...gaps });
  if (judged.kind === 'cannot-start' && !before.report)
    return `The suite could not start on the base${judged.line && `: ${quoted(judged.line)}`}.`;
  if (judged.kind === 'unbuilt' && !before.report)
    return 'The suite needs ignored build output, which only a setup can make.';
  const passing = new Set(testsThat('passed', after));
  const isMended = testsThat('failed', before).some((name) => passing.has(name));
  return isMended ? undefined : 'The suite fails on both sides of the change, with no passing test to compare.';
}

async function compareRuns(before: TestRun, after: TestRun, runs: SuiteRuns): Promise<SuiteCheck> {
  const pairs = pairRuns(before, after);
  // The old form clears a renamed test in one run, where reruns would take three to call it gone.
  const hasVanished = pairs.some((pair) => isLost(pair) && !pair.after);
  let fates: Fates | undefined = hasVanished ? await fatesOf(runs, before, pairs) : undefined;
  const renamed = fates?.succeeded ?? [];
  const suspects = pairs.filter((pair) => isLost(pair) && !renamed.includes(pair.name));
  const { lost, nameless, doubt } = await confirmed(suspects, before, after, runs);
  const flaky = namesOf(suspects, (pair) => !lost.includes(pair) && !nameless?.includes(pair));
  if (lost.length === 0 && !doubt) fates ??= await fatesOf(runs, before, pairs);

  const found: Findings = {
    compared_by: before.report?.tests.length ? before.report.format : 'exit-code',
    regressed: namesOf(lost, (pair) => pair.after === 'failed'),
    skipped: namesOf(lost, (pair) => pair.after === 'skipped'),
    gone: [...namesOf(lost, (pair) => pair.after === undefined), ...(fates?.dropped ?? [])],
    renamed,
    already_failing: namesOf(pairs, (pair) => pair.before === 'failed' && pair.after === 'failed'),
    flaky,
    new_failures: namesOf(pairs, (pair) => pair.after === 'failed' && (pair.before ?? 'skipped') === 'skipped'),
    old_form_failures: fates?.failing ?? [],
    ...(runs.request.strict && fates?.weakened.length && { weakened: fates.weakened }),
    passed: namesOf(pairs, (pair) => pair.after === 'passed').length,
  };
  const wasEmpty = before.passed && before.report?.tests.length === 0;
  const concluded = conclude(found, wasEmpty);
  const reason = doubt ?? (concluded.verdict === 'held' ? unexplainedFailure(before, after) : undefined);
  const conclusion = reason ? { verdict: 'inconclusive' as const, reason } : concluded;
  return { comparison: { ...undecided(''), ...found, ...conclusion }, warnings: fates?.warnings ?? [] };
}

/** Where the bug's own test made the base red, the exit code cannot show that the change broke a part with no report. */
const unexplainedFailure = (before: TestRun, after: TestRun): string | undefined =>
  !after.passed && testsThat('failed', before).length > 0 && testsThat('failed', after).length === 0
    ? 'The suite still fails after the change, though it reports no failing test, so something else in it does.'
    : undefined;

/** A test is lost if no rerun brings it back, and the base passes it again. */
async function confirmed(
  suspects: Pair[],
  before: TestRun,
  after: TestRun,
  runs: SuiteRuns,
): Promise<{ lost: Pair[]; nameless?: Pair[]; doubt?: string }> {
  const lasting = await stillLost(suspects, before, runs.onFix);
  if (lasting.length === 0) return { lost: [] };
  const unsteady = new Map(
    pairRuns(before, await runs.onBase())
      .filter(isLost)
      .map((pair) => [pair.name, pair.after]),
  );
  const lost = lasting.filter(({ name }) => !unsteady.has(name));
  if (lost.length > 0) return { lost };
  if (unsteady.has(WHOLE_SUITE) && !before.report?.tests.length)
    return { lost, doubt: 'The suite passes and fails by chance on the base, and never passed after the change.' };
  const hasFewerPasses = testsThat('passed', after).length < testsThat('passed', before).length;
  const nameless = lasting.filter(({ name }) => unsteady.get(name) === undefined);
  return nameless.length > 0 && (hasFewerPasses || testsThat('failed', after).length > 0)
    ? {
        lost,
        nameless,
        doubt: 'The names of the tests change from run to run, and not all of them pass after the change.',
      }
    : { lost, nameless };
}

function conclude(found: Findings, wasEmpty: boolean): Pick<SuiteComparison, 'verdict' | 'reason'> {
  const losses = Object.entries({ 'now failing': found.regressed, 'now skipped': found.skipped, gone: found.gone })
    .filter(([, names]) => names.length > 0)
    .map(([fate, names]) => `${fate}: ${someOf(names)}`);
  const isByExitCode = found.compared_by === 'exit-code';
  if (losses.length > 0) {
    const reason = isByExitCode
      ? 'The suite passes before the change and fails after it.'
      : `Tests that passed before the change no longer do (${losses.join('; ')}).`;
    return { verdict: 'regressed', reason };
  }
  if (found.weakened) {
    const reason = `The change breaks tests, and rewrites them to pass with or without it (${someOf(found.weakened)}).`;
    return { verdict: 'regressed', reason };
  }
  const byExitCode = found.passed > 0 ? 'The suite passes after the change.' : 'The suite passes only at times.';
  const byTest = `The change loses no test that passed before it, and passes ${plural(found.passed, 'test')}.`;
  const empty = wasEmpty ? ' It had no tests before, so it guards nothing but the change.' : '';
  return { verdict: 'held', reason: (isByExitCode ? byExitCode : byTest) + empty };
}

const undecided = (reason: string): SuiteComparison => ({
  verdict: 'inconclusive',
  reason,
  compared_by: 'exit-code',
  regressed: [],
  skipped: [],
  gone: [],
  already_failing: [],
  flaky: [],
  new_failures: [],
  old_form_failures: [],
  passed: 0,
  base: null,
  fix: null,
});
