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
    const scores = findings.map((finding) => likeness(finding, claim, claims));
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
  if (finding.state === 'fixed') return finding;
  if (finding.state === 'dismissed') return { ...finding, repeats: [...(finding.repeats ?? []), claim] };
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

/** Zero for a claim that is about something else. `given` holds all the claims of this review. */
function likeness(finding: Finding, claim: PlacedClaim, given: readonly PlacedClaim[]): number {
  const others = given.filter((other) => other !== claim && other.member === claim.member && isSameFile(other, claim));
  const scoreOf = (known: PlacedClaim): number => {
    // A test has shown the defect gone, so other words for it may be a defect of the fix.
    if (finding.state === 'fixed') return Number(known.title === claim.title && isSameTest(known, claim));
    // A seat that lists the known defect, and this beside it, means two.
    const listsBoth = others.some((other) => isSameLine(known, other) && sharedWords(known, other) >= ALIKE.nearby);
    if (!isSameLine(known, claim)) return listsBoth ? 0 : nearbyLikeness(finding, known, claim);
    const shared = sharedWords(known, claim);
    const isDismissed = finding.state === 'dismissed' && !listsBoth && !quotesNewCode(known, claim);
    return shared >= ALIKE.sameLine || isDismissed ? shared + SAME_LINE_BONUS : 0;
  };
  return Math.max(0, ...finding.claims.filter((known) => isSameFile(known, claim)).map(scoreOf));
}

function nearbyLikeness({ state, claims, edited }: Finding, known: PlacedClaim, claim: PlacedClaim): number {
  const distance = Math.abs(known.place.anchor.line - claim.place.anchor.line);
  const shared = distance > LINES.nearby ? 0 : sharedWords(known, claim);
  if (shared < ALIKE.nearby) return 0;
  if (state !== 'new' && claim.place.fresh && (state === 'dismissed' || !edited)) return 0;
  const hasListed = state === 'new' && claims.some(({ member }) => member === claim.member);
  // What joins a dismissed finding is dropped, so there even the next line gets no benefit of the doubt.
  const mayDiffer = distance > LINES.adjacent || state === 'dismissed';
  return mayDiffer && (hasListed || (namesOwnCode(known, claim) && namesOwnCode(claim, known)))
    ? 0
    : shared - distance / 1000;
}

const quotesNewCode = (known: PlacedClaim, { place }: PlacedClaim): boolean =>
  place.fresh && place.anchor.own.some((line) => !known.place.anchor.own.includes(line));

const isSameFile = (one: PlacedClaim, other: PlacedClaim): boolean => one.place.anchor.path === other.place.anchor.path;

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
