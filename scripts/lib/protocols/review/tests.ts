// Runs findings' tests, in throwaway worktrees: new ones on the change and its base, and earlier ones to see them pass.
import { posix } from 'node:path';
import { fenced } from '../../base/text.ts';
import { type ApprovedCommand, approveCommands, inSandbox, waived } from '../../change/approve.ts';
import { runOn, type Settings } from '../../change/commands.ts';
import { readEdits } from '../../proof/edits.ts';
import { failingAssertion } from '../../proof/reports/failing-assertion.ts';
import type { Edit } from '../../proof/rules/hunks.ts';
import type { CommandResult } from '../../proof/types.ts';
import { type ActionContext, action, all, type Flow } from '../../run/flow.ts';
import { findSandbox } from '../../sandbox/sandbox.ts';
import { changedPaths, listFiles, writeFiles } from '../../workspace/trees.ts';
import type { Change } from './change.ts';
import { type Finding, failsOnChange, isOpen, isReproduced, type Test, type TestRun, testedClaim } from './findings.ts';
import type { Review } from './round.ts';
import { failsToLoad, judgeTest, pathFault } from './test-result.ts';

const TIMEOUT_S = 120;
const AT_ONCE = 2;
const SANDBOX_HINT =
  'In the sandbox it has no network, database or keys; if it needs them, run the review with --no-sandbox where that is safe.';

export interface TestPolicy {
  /** False runs the tests with the user's permissions, unasked. */
  sandbox: boolean;
  /** Whether, with no sandbox, a user who is there may be asked. */
  mayAsk: boolean;
  setup?: string;
  /** Seconds for each run. */
  timeout?: number;
}

/** Runs a test on a tree. */
type Runner = (tree: string) => Promise<CommandResult>;

/** Runs each test that has not run yet, unless another already shows its finding. */
export function* runNewTests(name: string, policy: TestPolicy, change: Change, findings: Finding[]): Flow<Finding[]> {
  const due = findings
    .filter((finding) => isOpen(finding) && !failsOnChange(testedClaim(finding)?.testRun))
    .flatMap(({ claims }) =>
      claims.filter(({ test, testRun }) => test && (testRun?.result ?? 'not-run') === 'not-run'),
    );
  const runs = yield* runEach(
    name,
    policy,
    change,
    due.map(({ test }) => test as Test),
    async (test, run, { edits, fault }) => {
      if (fault) return { result: 'invalid', reason: fault };
      const onChange = [await run(change.tree)];
      const [first] = onChange as [CommandResult];
      const onBase = first.passed || failsToLoad(first, test, edits) ? undefined : await run(change.base);
      const judged = judgeTest(test, edits, onChange, onBase);
      // One failure could be chance.
      if (failsOnChange(judged) && first.ended === 'exited')
        return judgeTest(test, edits, [first, await run(change.tree)], onBase);
      const failsEverywhere = policy.sandbox && onBase && judged.result === 'nothing';
      return failsEverywhere ? { ...judged, reason: `${judged.reason} ${SANDBOX_HINT}` } : judged;
    },
  );
  return findings.map((finding) => {
    const claims = finding.claims.map((claim) => ({ ...claim, testRun: runs[due.indexOf(claim)] ?? claim.testRun }));
    return { ...finding, claims: claims as Finding['claims'] };
  });
}

/** A reproduced finding is fixed when its test passes, and only then. */
export function* recheck(review: Review): Flow<Review> {
  const {
    reviewers: { tests: policy },
    change,
    findings,
  } = review;
  if (!policy) return review;
  const due = findings.filter(
    (each) => isOpen(each) && isReproduced(each) && testedClaim(each)?.testRun?.tree !== change.tree,
  );
  const tests = due.map((finding) => testedClaim(finding)?.test as Test);
  const runs = yield* runEach('recheck', policy, change, tests, async (test, run, { edits }) => {
    const first = await run(change.tree);
    const last = first.passed ? await run(change.tree) : first;
    if (last.passed) return { result: 'nothing', reason: 'Its test passes now.' };
    if (last.ended === 'not-started') return { result: 'not-run', reason: 'Its command could not be started.' };
    const broken = failsToLoad(last, test, edits);
    const reason = broken ? 'Its test no longer loads.' : 'Its test still fails.';
    return { result: 'regression', reason, broken, output: failingAssertion(last.output) };
  });
  const rechecked = findings.map((finding): Finding => {
    const [now, tested] = [runs[due.indexOf(finding)], testedClaim(finding)];
    if (!now || !tested?.testRun) return finding;
    if (now.result === 'nothing') return { ...finding, state: 'fixed', reason: now.reason };
    const testRun: TestRun =
      now.result === 'not-run'
        ? { ...tested.testRun, reason: `Its test was not run again. ${now.reason}` }
        : { ...now, result: tested.testRun.result };
    const claims = finding.claims.map((claim) => (claim === tested ? { ...claim, testRun } : claim));
    const stillFails = now.result === 'regression' && !now.broken;
    return { ...finding, claims: claims as Finding['claims'], edited: finding.edited && !stillFails };
  });
  return { ...review, findings: rechecked };
}

/** Gets leave to run these tests, and has `judge` run each. Two seats that give the same test share one run. */
function* runEach(
  name: string,
  policy: TestPolicy,
  change: Change,
  tests: readonly Test[],
  judge: (test: Test, run: Runner, known: { edits: Edit[]; fault?: string }) => Promise<TestRun>,
): Flow<TestRun[]> {
  if (tests.length === 0) return [];
  const leave = yield* permit(name, policy, tests);
  if ('refusal' in leave) return tests.map(() => ({ result: 'not-run', reason: leave.refusal }));

  const runOne = (test: Test, at: number): Flow<TestRun> =>
    action(`${name}/run/${at + 1}`, async (context: ActionContext) => {
      const { project } = context;
      const path = posix.normalize(test.path);
      const settings = { ...leave, timeout: policy.timeout ?? TIMEOUT_S };
      const run: Runner = async (tree) => {
        const withTest = await writeFiles(project, tree, { [path]: test.content });
        return (await runOn(context, settings, withTest, [leave.test[at]]))[0] as CommandResult;
      };
      const edits = await readEdits(
        project,
        change.base,
        change.tree,
        (await changedPaths(project, change.base, change.tree)).map((each) => each.path),
      );
      const fault = pathFault(path, await listFiles(project, change.tree), Boolean(policy.setup));
      return { ...(await judge(test, run, { edits, fault })), tree: change.tree };
    });
  return yield* all(tests.map(runOne), AT_ONCE);
}

function* permit(
  name: string,
  { sandbox, mayAsk, setup }: TestPolicy,
  tests: readonly Test[],
): Flow<(Settings & { test: readonly ApprovedCommand[] }) | { refusal: string }> {
  const wanted = { setup, test: tests.map(({ command }) => command) };
  if (!sandbox) return waived(wanted);
  const lack = yield* action(`${name}/sandbox`, async () => {
    const found = await findSandbox();
    return found.ok ? null : { reason: found.reason, cure: found.cure };
  });
  if (!lack) return inSandbox(wanted);
  const why = [
    `${lack.reason} A reviewer wrote these tests, which would run with your permissions, in a throwaway worktree.`,
    ...tests.map(({ path, content }) => `${path}:\n${fenced(content)}`),
  ].join('\n\n');
  const approved = mayAsk && (yield* approveCommands(`${name}/approve`, why, wanted, { optional: true }));
  return (
    approved || {
      refusal: `${lack.reason} Nobody approved its test. ${lack.cure} On a disposable machine, --no-sandbox runs it.`,
    }
  );
}
