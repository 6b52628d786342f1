// Which tests run when: a new one on the change and its base, and an earlier one to see whether it passes now.
import { tripwires } from '../../proof/rules/early-exit.ts';
import type { Flow } from '../../run/flow.ts';
import type { Change } from './change.ts';
import {
  type Finding,
  failsOnChange,
  isOpen,
  isReproduced,
  type PlacedClaim,
  type Test,
  type TestRun,
  testedClaim,
} from './findings.ts';
import type { Review } from './round.ts';
import { failsToLoad, judgeRerun, judgeTest, pathFault } from './test-result.ts';
import { runTests, type TestJob, type TestPolicy } from './test-runner.ts';

const SANDBOX_HINT =
  'The sandbox has no network, database or keys. If it needs them, --ask runs it outside, once approved.';

/** Runs each test that has not had its chance, unless another already shows its finding. */
export function* runNewTests(name: string, policy: TestPolicy, change: Change, findings: Finding[]): Flow<Finding[]> {
  const unconfined = policy.ask || !policy.sandbox;
  const isDue = ({ test, testRun }: PlacedClaim): boolean =>
    Boolean(test && (!testRun || testRun.result === 'not-run' || (testRun.confined && unconfined)));
  const due = findings
    .filter((finding) => isOpen(finding) && !failsOnChange(testedClaim(finding)?.testRun))
    .flatMap(({ claims }) => claims.filter(isDue));
  const tests = due.map(({ test }) => test as Test);
  const runs = yield* runTests(name, policy, change, tests, (job) => runOnBothSides(job, change, policy));
  return findings.map((finding) => {
    const claims = finding.claims.map((claim) => ({ ...claim, testRun: runs[due.indexOf(claim)] ?? claim.testRun }));
    return { ...finding, claims: claims as Finding['claims'] };
  });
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
  const due = findings.filter(
    (each) => isOpen(each) && isReproduced(each) && testedClaim(each)?.testRun?.tree !== change.tree,
  );
  const tests = due.map((finding) => testedClaim(finding)?.test as Test);
  const runs = yield* runTests('recheck', reviewers.tests, change, tests, (job) => rerun(job, change.tree));
  return { ...review, findings: findings.map((finding) => afterRerun(finding, runs[due.indexOf(finding)])) };
}

/** One pass could be chance, or a new `exit(0)` that ends the test before its assertion. */
async function rerun({ test, run, edits }: TestJob, tree: string): Promise<TestRun> {
  const first = await run(tree);
  const judged = judgeRerun(test, edits, first.passed ? await run(tree) : first);
  if (judged.result !== 'nothing') return judged;
  for (const { files, isSprung, reason } of tripwires(
    test.command,
    '.',
    [{ path: test.path, after: test.content }],
    edits,
  )) {
    if (isSprung(await run(tree, files))) return { result: 'regression', reason: `Its test is cut short: ${reason}.` };
  }
  return judged;
}

function afterRerun(finding: Finding, now: TestRun | undefined): Finding {
  const tested = testedClaim(finding);
  if (!now || !tested?.testRun) return finding;
  if (now.result === 'nothing') return { ...finding, state: 'fixed', reason: now.reason };
  const testRun: TestRun =
    now.result === 'not-run'
      ? { ...tested.testRun, reason: `Its test was not run again. ${now.reason}` }
      : { ...now, result: tested.testRun.result };
  const claims = finding.claims.map((claim) => (claim === tested ? { ...claim, testRun } : claim));
  const stillFails = now.result === 'regression' && !now.broken;
  return { ...finding, claims: claims as Finding['claims'], edited: finding.edited && !stillFails };
}
