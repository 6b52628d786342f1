// After the blind round: code runs the findings' tests, and the seats judge each other's findings and the earlier ones.
import { all, type Flow } from '../../run/flow.ts';
import type { Member } from '../council/record.ts';
import { type GivenClaim, opinionsFormat, retestFormat } from './answers.ts';
import type { Change } from './change.ts';
import {
  type Finding,
  failsOnChange,
  isHeldByTest,
  mapClaims,
  type Opinion,
  type PlacedClaim,
  raisers,
  testedClaim,
} from './findings.ts';
import { type Answer, ask, type Review } from './round.ts';
import { runNewTests } from './tests.ts';

type GivenOpinion = Opinion & { id: string };

/** Runs the tests. One that shows nothing goes back to its author once, and its finding stands either way. */
export function* testFindings(review: Review): Flow<Review> {
  const { reviewers, change } = review;
  if (!reviewers.tests) return review;
  const tested = yield* runNewTests('test-1', reviewers.tests, change, review.findings);
  const idle = tested
    .filter((finding) => finding.state === 'new' && !failsOnChange(testedClaim(finding)?.testRun))
    .flatMap(({ claims }) => claims.filter(({ testRun }) => testRun && testRun.result !== 'not-run'));
  const retries = yield* all(
    reviewers.members.flatMap((member) => {
      const own = idle.filter((claim) => claim.member === member.key);
      return own.length > 0 ? [askForTests(review, member, own)] : [];
    }),
  );
  const mended = new Map(retries.flatMap((retry) => retry.mended));
  const findings = tested.map((finding) => mapClaims(finding, (claim) => mended.get(claim) ?? claim));
  const fresh = findings.filter(({ claims }) => claims.some((claim) => [...mended.values()].includes(claim)));
  const retested = yield* runNewTests('test-2', reviewers.tests, change, fresh);
  return {
    ...review,
    findings: findings.map((finding) => retested.find(({ id }) => id === finding.id) ?? finding),
    answers: [...review.answers, ...retries.map(({ answer }) => answer)],
  };
}

function* askForTests(
  { reviewers }: Review,
  member: Member,
  claims: readonly PlacedClaim[],
): Flow<{ answer: Answer; mended: [PlacedClaim, PlacedClaim][] }> {
  const shown = claims.map(({ path, line, quote, severity, title, detail, test, testRun }) => {
    return { path, line, quote, severity, title, detail, test, result: testRun?.reason, output: testRun?.output };
  });
  const { answer, value = [] } = yield* ask(`test-2/author/${member.key}`, reviewers, member, 'retest', {
    task: 'review/retest',
    material: { 'Your findings': shown },
    answer: retestFormat,
  });
  const again = (claim: PlacedClaim): GivenClaim | undefined =>
    value.find(({ title }) => title === claim.title) ??
    value.find(({ path, line }) => path === claim.path && line === claim.line) ??
    (claims.length === 1 && value.length === 1 ? value[0] : undefined);
  const mended = claims.flatMap((claim): [PlacedClaim, PlacedClaim][] => {
    const test = again(claim)?.test;
    return test && JSON.stringify(test) !== JSON.stringify(claim.test)
      ? [[claim, { ...claim, test, testRun: undefined }]]
      : [];
  });
  return { answer, mended };
}

/** Whether seats must say if an earlier finding still holds. They are not asked twice about the same code. */
export const isInDoubt = (finding: Finding, { readable, parts }: Change): boolean =>
  finding.state === 'open' &&
  Boolean(finding.edited) &&
  !isHeldByTest(finding) &&
  (finding.judgedOn !== readable || parts.length > 0);

/** Each member judges what only another raised, what a test shows, and the earlier findings whose code has changed. */
export function* examine(review: Review): Flow<Review> {
  const { reviewers, change, findings, answers } = review;
  const hasRead = ({ key }: Member): boolean =>
    answers.some(({ member, step, failure }) => member === key && step === 'read' && !failure);
  const present = reviewers.members.filter((member) => change.parts.length === 0 || hasRead(member));
  const given = (yield* all(present.map((member) => askForOpinions(review, member)))).flat();
  const opinions = given.flatMap((each) => each.opinions);
  return {
    ...review,
    findings: findings.map((finding) => withOpinions(finding, opinions, review)),
    answers: [...answers, ...given.map(({ answer }) => answer)],
  };
}

function* askForOpinions(
  { reviewers, change, findings }: Review,
  member: Member,
): Flow<{ answer: Answer; opinions: GivenOpinion[] }[]> {
  const needsOthers = (finding: Finding): boolean => {
    const run = testedClaim(finding)?.testRun;
    if (finding.state === 'new') return raisers(finding).length === 1 || failsOnChange(run);
    return (
      finding.state === 'open' &&
      change.parts.length > 0 &&
      failsOnChange(run) &&
      !isHeldByTest(finding) &&
      !finding.opinions.some((each) => each.member === member.key)
    );
  };
  const earlier = findings.filter((finding) => isInDoubt(finding, change));
  const asked = findings.filter(
    (each) => earlier.includes(each) || (needsOthers(each) && !raisers(each).includes(member.key)),
  );
  if (asked.length === 0) return [];
  const { answer, value = [] } = yield* ask(`round-2/${member.key}`, reviewers, member, 'examine', {
    task: 'review/examine',
    values: { earlier: earlier.length > 0, tests: asked.some((each) => failsOnChange(testedClaim(each)?.testRun)) },
    material: { Findings: asked.map((finding) => shown(finding, earlier.includes(finding))) },
    answer: opinionsFormat(asked),
  });
  return [{ answer, opinions: value.map((opinion) => ({ ...opinion, member: member.key })) }];
}

function shown(finding: Finding, isEarlier: boolean): object {
  const { id, severity } = finding;
  const { title, detail, quote, place } = finding.claims[0];
  const { test, testRun } = testedClaim(finding) ?? {};
  return {
    id,
    severity,
    title,
    detail,
    path: place.path,
    line: place.line,
    removed_by_the_change: place.removed,
    quote,
    lines_around: place.excerpt?.text,
    code_changed_since: isEarlier || undefined,
    test: testRun && failsOnChange(testRun) ? { ...test, result: testRun.reason, output: testRun.output } : undefined,
  };
}

/** An earlier finding is fixed when enough seats have looked and none still sees it. Silence closes nothing. */
function withOpinions(finding: Finding, opinions: readonly GivenOpinion[], { reviewers, change }: Review): Finding {
  const given = opinions.filter(({ id }) => id === finding.id);
  const kept = finding.opinions.filter(({ member }) => !given.some((opinion) => opinion.member === member));
  const judged = { ...finding, opinions: [...kept, ...given] };
  if (!isInDoubt(finding, change) || reviewers.members.length === 0) return judged;
  const says = (wanted: Opinion['verdict']): Opinion | undefined => given.find(({ verdict }) => verdict === wanted);
  if (says('confirmed')) return { ...judged, edited: false, judgedOn: change.readable };
  const gone = given.length >= reviewers.needed && says('refuted');
  if (gone) return { ...judged, state: 'fixed', reason: `No seat still sees it: ${gone.reason}` };
  // Too few have looked, so what they said must not turn it into a disputed finding either.
  return { ...finding, judgedOn: change.readable };
}
