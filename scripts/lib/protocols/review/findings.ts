// What a finding is, how well it is supported, and the order of findings.
import { distinct } from '../../base/lists.ts';
import type { CheckedCitation } from '../../evidence/citation.ts';
import type { Anchor } from './anchor.ts';

/** Gravest first. */
export const SEVERITIES = ['critical', 'high', 'medium', 'low'] as const;
export type Severity = (typeof SEVERITIES)[number];

export interface Test {
  path: string;
  content: string;
  command: string;
}

/** What running a test showed, most telling first. One that is `spent` showed the defect, and now passes or cannot load. */
const TEST_RESULTS = ['regression', 'fails-on-new-code', 'spent', 'nothing', 'invalid', 'not-run'] as const;

export interface TestRun {
  result: Exclude<(typeof TEST_RESULTS)[number], 'spent'>;
  reason: string;
  /** The part of the output that matters, if it failed. */
  output?: string;
  /** The tree that it last ran on. */
  tree?: string;
  /** It once failed in earnest, and now cannot load. */
  broken?: boolean;
  /** It once failed in earnest, and now passes. */
  passes?: boolean;
  /** It failed on both sides in the sandbox, which may be the cause. */
  confined?: boolean;
}

/** A finding as one member gave it. */
export interface Claim {
  member: string;
  /** The member's seat, as the dashboard counts them. */
  seat: string;
  path: string;
  line: number;
  quote: string;
  severity: Severity;
  title: string;
  detail: string;
  test?: Test;
  testRun?: TestRun;
}

/** Where code found a claim's quote. A removed line has the number that it had before the change. */
export interface Place extends CheckedCitation {
  removed: boolean;
  /** It was added or removed since the last review, so no earlier finding is about it. */
  fresh: boolean;
  /** It is in a file that the change leaves alone, so the cause lies elsewhere. */
  untouched: boolean;
  anchor: Anchor;
}

export type PlacedClaim = Claim & { place: Place };

export interface Opinion {
  member: string;
  verdict: 'confirmed' | 'refuted' | 'unsure';
  reason: string;
  evidence: CheckedCitation[];
}

export interface Finding {
  id: string;
  state: 'new' | 'open' | 'fixed' | 'dismissed';
  severity: Severity;
  /** Every wording is kept. The first gives the finding its title and its place. */
  claims: [PlacedClaim, ...PlacedClaim[]];
  /** Each member's latest. */
  opinions: Opinion[];
  /** Stays the same when its code moves, for SARIF. */
  fingerprint: string;
  /** The change as it was when seats last judged it. */
  judgedOn: string;
  /** Its code has changed since a seat or its test last showed it. */
  edited?: boolean;
  /** Why it was dismissed, or how it is known to be fixed. */
  reason?: string;
  /** What this review's seats said of a dismissed one. It is shown and not kept, in case it is another defect. */
  repeats?: Claim[];
}

export const mapClaims = (finding: Finding, change: (claim: PlacedClaim) => PlacedClaim): Finding => ({
  ...finding,
  claims: finding.claims.map(change) as Finding['claims'],
});

export const raisers = ({ claims }: Finding): string[] => distinct(claims.map(({ member }) => member));

export const holding = ({ opinions }: Finding, verdict: Opinion['verdict']): string[] =>
  opinions.filter((opinion) => opinion.verdict === verdict).map(({ member }) => member);

const backers = (finding: Finding): string[] =>
  distinct([...raisers(finding), ...holding(finding, 'confirmed')]).filter(
    (member) => !holding(finding, 'refuted').includes(member),
  );

const support = (finding: Finding): number => backers(finding).length - holding(finding, 'refuted').length;

/** Only a new finding can be outvoted. One that has stood closes when no seat still sees it. */
export const isRefuted = (finding: Finding): boolean => finding.state === 'new' && support(finding) < 0;

export const isDisputed = (finding: Finding): boolean =>
  finding.state !== 'fixed' && !isRefuted(finding) && support(finding) <= 0;

export const isOpen = (finding: Finding): boolean => ['new', 'open'].includes(finding.state) && !isRefuted(finding);

/** The claim whose test says most. */
export const testedClaim = ({ claims }: Finding): PlacedClaim | undefined =>
  claims.filter(({ test }) => test).sort((a, b) => resultRank(a) - resultRank(b))[0];

export const failsOnChange = (run: TestRun | undefined): boolean =>
  run?.result === 'regression' || run?.result === 'fails-on-new-code';

export function proofOf(finding: Finding): 'reproduced' | 'not_reproduced' | 'untested' {
  const result = testedClaim(finding)?.testRun?.result;
  const seconded = distinct([...raisers(finding), ...holding(finding, 'confirmed')]).length > 1;
  if (result === 'regression' || (result === 'fails-on-new-code' && seconded)) return 'reproduced';
  return result === 'nothing' || result === 'fails-on-new-code' ? 'not_reproduced' : 'untested';
}

export const isReproduced = (finding: Finding): boolean => proofOf(finding) === 'reproduced';

/** Whether its test alone decides when it is fixed. */
export const isHeldByTest = (finding: Finding): boolean =>
  isReproduced(finding) && !testedClaim(finding)?.testRun?.broken;

/** Reproduced findings first, then by severity, then by support. */
export const ranked = (findings: readonly Finding[]): Finding[] =>
  findings.toSorted(
    (a, b) => Number(isReproduced(b)) - Number(isReproduced(a)) || bySeverity(a, b) || support(b) - support(a),
  );

export const bySeverity = (a: { severity: Severity }, b: { severity: Severity }): number =>
  SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);

const resultRank = ({ testRun }: Claim): number =>
  TEST_RESULTS.indexOf(testRun?.broken || testRun?.passes ? 'spent' : (testRun?.result ?? 'not-run'));
