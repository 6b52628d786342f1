// Which tests run when: a new one on the change and its base, and an earlier one to see whether it passes now.
import { tripwires } from '../../proof/rules/early-exit.ts';
import type { Flow } from '../../run/flow.ts';
import type { Change } from './change.ts';
import {
  type Finding,
  failsOnChange,
  isOpen,
  isReproduced,
  mapClaims,
  type PlacedClaim,
  type Test,
  type TestRun,
} from './findings.ts';
import type { Review } from './round.ts';
import { failsToLoad, judgeRerun, judgeTest, pathFault } from './test-result.ts';
import { runTests, type TestJob, type TestPolicy } from './test-runner.ts';

/** No language takes this. */
const UNLOADABLE = ')(\n';
const SANDBOX_HINT =
  'The sandbox has no network, database or keys. If it needs them, --ask runs it outside, once approved.';

/** Runs each test that has not had its chance. */
export function* runNewTests(name: string, policy: TestPolicy, change: Change, findings: Finding[]): Flow<Finding[]> {
  const unconfined = policy.ask || !policy.sandbox;
  const isDue = ({ test, testRun }: PlacedClaim): boolean =>
    Boolean(test && (!testRun || testRun.result === 'not-run' || (testRun.confined && unconfined)));
  const due = findings.filter(isOpen).flatMap(({ claims }) => claims.filter(isDue));
  const tests = due.map(({ test }) => test as Test);
  const runs = yield* runTests(name, policy, change, tests, (job) => runOnBothSides(job, change, policy));
  return findings.map((finding) =>
    mapClaims(finding, (claim) => ({ ...claim, testRun: runs[due.indexOf(claim)] ?? claim.testRun })),
  );
}

async function runOnBothSides(job: TestJob, { base, tree }: Change, { setup, feature }: TestPolicy): Promise<TestRun> {
  const { test, run, edits, files, confined } = job;
  const fault = pathFault(test.path, files, Boolean(setup));
  if (fault) return { result: 'invalid', reason: fault };
  const first = await run(tree);
  const onBase = first.passed || failsToLoad(first, test, edits) ? undefined : await run(base);
  const judged = judgeTest(test, edits, [first], onBase, feature);
  // One failure could be chance.
  if (failsOnChange(judged) && first.ended === 'exited')
    return judgeTest(test, edits, [first, await run(tree)], onBase, feature);
  const failsEverywhere = onBase && judged.result === 'nothing';
  return confined && failsEverywhere ? { ...judged, confined, reason: `${judged.reason} ${SANDBOX_HINT}` } : judged;
}

/** A reproduced finding is fixed when its test passes, and only then. */
export function* recheck(review: Review): Flow<Review> {
  const { reviewers, change, findings } = review;
  if (!reviewers.tests) return review;
  const due = findings
    .filter((finding) => isOpen(finding) && isReproduced(finding))
    .flatMap(({ claims }) => claims.filter(({ testRun }) => failsOnChange(testRun) && testRun?.tree !== change.tree));
  const tests = due.map(({ test }) => test as Test);
  const runs = yield* runTests('recheck', reviewers.tests, change, tests, (job) => rerun(job, change));
  const rechecked = findings.map((finding) =>
    mapClaims(finding, (claim) => afterRerun(claim, runs[due.indexOf(claim)])),
  );
  return { ...review, findings: rechecked.map((finding) => settle(finding, change.tree)) };
}

/** One pass could be chance, a new `exit(0)` that ends the test before its assertion, or a script that now skips it. */
async function rerun({ test, run, edits }: TestJob, { base, tree }: Change): Promise<TestRun> {
  const first = await run(tree);
  const judged = judgeRerun(test, edits, first.passed ? await run(tree) : first);
  if (judged.result !== 'nothing') return judged;
  const wires = tripwires(test.command, '.', [{ path: test.path, after: test.content }], edits);
  for (const { files, isSprung, reason } of wires) {
    if (isSprung(await run(tree, files))) return { result: 'regression', reason: `Its test is cut short: ${reason}.` };
  }
  const skipsIt = async (on: string): Promise<boolean> => (await run(on, new Map([[test.path, UNLOADABLE]]))).passed;
  const isSkippedNow = (await skipsIt(tree)) && !(await skipsIt(base));
  return isSkippedNow ? { result: 'regression', reason: 'Its command no longer runs its test.', broken: true } : judged;
}

/** The test keeps its `result`, which says how it first showed the finding. */
function afterRerun(claim: PlacedClaim, now: TestRun | undefined): PlacedClaim {
  if (!now || !claim.testRun) return claim;
  const testRun =
    now.result === 'not-run'
      ? { ...claim.testRun, reason: `Its test was not run again. ${now.reason}` }
      : {
          ...now,
          result: claim.testRun.result,
          output: now.output ?? claim.testRun.output,
          passes: now.result === 'nothing',
        };
  return { ...claim, testRun };
}

/** Seats that agree may each have shown another side of a defect, so none of their tests may still fail. */
function settle(finding: Finding, tree: string): Finding {
  const runs = finding.claims.flatMap(({ testRun }) => (testRun && failsOnChange(testRun) ? testRun : []));
  if (!isOpen(finding) || !isReproduced(finding) || runs.some((run) => run.tree !== tree)) return finding;
  if (runs.some(({ passes, broken }) => !passes && !broken)) return { ...finding, edited: false };
  const passed = runs.find(({ passes }) => passes);
  return passed ? { ...finding, state: 'fixed', reason: passed.reason } : finding;
}
