// Which claims are one finding. To lose a defect is worse than to list it twice, so doubt keeps claims apart.
import { createHash } from 'node:crypto';
import { oneLine } from '../../base/text.ts';
import { termsOf } from '../../blackboard/search/terms.ts';
import { bare } from './anchor.ts';
import { bySeverity, type Finding, type PlacedClaim } from './findings.ts';

/** Seats pin one defect to its cause, its effect or a line between, so they may differ by a screen. */
const LINES = { adjacent: 3, nearby: 25 };
/** The share of words that two claims must have in common. */
const ALIKE = { sameLine: 0.2, nearby: 0.35 };
const SAME_LINE_BONUS = 0.1;

/** Adds each claim to the finding that it repeats, earlier ones included, or else makes a new one, which has no id yet. */
export function mergeClaims(claims: readonly PlacedClaim[], earlier: readonly Finding[], tree: string): Finding[] {
  const findings = [...earlier];
  for (const claim of claims.toSorted(bySeverity)) {
    const scores = findings.map((finding) => likeness(finding, claim));
    const at = scores.indexOf(Math.max(Number.MIN_VALUE, ...scores));
    const same = findings[at];
    if (same) findings[at] = withClaim(same, claim, tree);
    else findings.push(findingFrom(claim, findings, tree));
  }
  return findings;
}

function findingFrom(claim: PlacedClaim, others: readonly Finding[], judgedOn: string): Finding {
  // The line as the file has it, since each seat quotes it in its own way.
  const { path, line: number, excerpt, quote } = claim.place;
  const line = `${path}\n${oneLine(excerpt?.text.split('\n')[(number ?? 1) - excerpt.firstLine] ?? quote ?? '')}`;
  const hash = createHash('sha256').update(line).digest('hex');
  let fingerprint = hash;
  for (let count = 2; others.some((other) => other.fingerprint === fingerprint); count++)
    fingerprint = `${hash}:${count}`;
  return { id: '', state: 'new', severity: claim.severity, claims: [claim], opinions: [], fingerprint, judgedOn };
}

function withClaim(finding: Finding, claim: PlacedClaim, judgedOn: string): Finding {
  if (finding.state === 'dismissed' || finding.state === 'fixed') return finding;
  const isRepeat = finding.claims.some(
    ({ member, title, test }) =>
      member === claim.member && title === claim.title && (!claim.test || claim.test.content === test?.content),
  );
  return {
    ...finding,
    severity: bySeverity(claim, finding) < 0 ? claim.severity : finding.severity,
    claims: isRepeat ? finding.claims : [...finding.claims, claim],
    opinions: finding.opinions.filter(({ member }) => member !== claim.member),
    edited: false,
    judgedOn,
  };
}

/** Zero for a claim that is about something else. */
function likeness(finding: Finding, claim: PlacedClaim): number {
  const { state, claims } = finding;
  const scoreOf = (known: PlacedClaim): number => {
    // A test has shown the defect gone, so other words for it may be a defect of the fix.
    if (state === 'fixed') return Number(known.title === claim.title && isSameTest(known, claim));
    if (!isSameLine(known, claim)) return nearbyLikeness(finding, known, claim);
    const shared = sharedWords(known, claim);
    return shared >= ALIKE.sameLine || state === 'dismissed' ? shared + SAME_LINE_BONUS : 0;
  };
  return Math.max(0, ...claims.filter(({ place }) => place.anchor.path === claim.place.anchor.path).map(scoreOf));
}

function nearbyLikeness({ state, claims, edited }: Finding, known: PlacedClaim, claim: PlacedClaim): number {
  const distance = Math.abs(known.place.anchor.line - claim.place.anchor.line);
  const shared = distance > LINES.nearby ? 0 : sharedWords(known, claim);
  if (shared < ALIKE.nearby) return 0;
  if (state !== 'new' && claim.place.fresh && (state === 'dismissed' || !edited)) return 0;
  // A seat that lists two places means two defects.
  const listsBoth = state === 'new' && claims.some(({ member }) => member === claim.member);
  const differs = listsBoth || (namesOwnCode(known, claim) && namesOwnCode(claim, known));
  return distance > LINES.adjacent && differs ? 0 : shared - distance / 1000;
}

const isSameTest = (known: PlacedClaim, { test }: PlacedClaim): boolean =>
  !test || test.content === known.test?.content;

function isSameLine({ place: one }: PlacedClaim, { place: other }: PlacedClaim): boolean {
  const [first, second] =
    one.anchor.line <= other.anchor.line ? [one.anchor, other.anchor] : [other.anchor, one.anchor];
  if (!one.removed && !other.removed) return second.line < first.line + Math.max(1, first.own.length);
  return bare(one.quote ?? '') === bare(other.quote ?? '') && second.line - first.line <= LINES.adjacent;
}

/** Long details share few words even when they agree, so the titles alone may decide. */
function sharedWords(one: PlacedClaim, other: PlacedClaim): number {
  const share = (textOf: (claim: PlacedClaim) => string): number => {
    const [ours, theirs] = [new Set(termsOf(textOf(one))), new Set(termsOf(textOf(other)))];
    return [...ours].filter((term) => theirs.has(term)).length / (Math.min(ours.size, theirs.size) || 1);
  };
  if (one.title === other.title) return 1;
  return Math.max(
    share(({ title }) => title),
    share(({ title, detail }) => `${title} ${detail}`),
  );
}

/** "No null check on `user`" and "No null check on `order`" are alike in all but what each line is about. */
function namesOwnCode(one: PlacedClaim, other: PlacedClaim): boolean {
  const named = termsOf(one.title).filter((term) => termsOf(one.quote).includes(term));
  const known = termsOf(`${other.title} ${other.detail} ${other.quote}`);
  return named.length > 0 && !named.some((term) => known.includes(term));
}
