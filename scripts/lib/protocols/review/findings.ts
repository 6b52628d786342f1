// The rules of a review: which findings are one, how well each is supported, and their order.
import * as z from 'zod';
import { distinct } from '../../base/lists.ts';
import { filled, oneOf } from '../../base/schemas.ts';
import { termsOf } from '../../blackboard/search/terms.ts';
import type { CheckedCitation } from '../../evidence/citation.ts';

/** Gravest first. */
export const SEVERITIES = ['critical', 'high', 'medium', 'low'] as const;
export type Severity = (typeof SEVERITIES)[number];

const NEARBY_LINES = 3;
/** The share of words that two findings must have in common to be one: less if they name the very same line. */
const ALIKE = { sameLine: 0.2, nearby: 0.4 };

export const claimSchema = z.object({
  path: filled,
  line: z.preprocess(firstNumber, z.number().int()),
  quote: filled.describe("that line's exact text, without the diff's + or -"),
  severity: oneOf(SEVERITIES),
  title: filled.describe('what goes wrong, in one line'),
  detail: z.string().default('').describe('the input or state that triggers it, and the fix'),
});

/** A finding as one member gave it. `place` is where code found its quote, if it did. */
export interface Claim extends z.infer<typeof claimSchema> {
  member: string;
  place?: CheckedCitation & { removed: boolean };
}

export interface Opinion {
  member: string;
  verdict: 'confirmed' | 'refuted' | 'unsure';
  reason: string;
  evidence: CheckedCitation[];
}

export interface Finding {
  id: string;
  place: NonNullable<Claim['place']>;
  severity: Severity;
  /** Every wording is kept, gravest first. */
  claims: [Claim, ...Claim[]];
  opinions: Opinion[];
}

export function mergeClaims(claims: readonly Claim[]): Finding[] {
  const findings: Finding[] = [];
  for (const claim of claims.toSorted((a, b) => rankOf(a.severity) - rankOf(b.severity))) {
    const { place, severity } = claim;
    if (!place) continue;
    const same = findings.find((finding) => isSame(finding.claims[0], claim));
    if (same) same.claims.push(claim);
    else findings.push({ id: `F${findings.length + 1}`, place, severity, claims: [claim], opinions: [] });
  }
  return findings;
}

export const raisers = ({ claims }: Finding): string[] => distinct(claims.map(({ member }) => member));

export const holding = ({ opinions }: Finding, verdict: Opinion['verdict']): string[] =>
  opinions.filter((opinion) => opinion.verdict === verdict).map(({ member }) => member);

/** Those who raised or confirmed it, less those who refuted it. Below zero, it is refuted. */
export const support = (finding: Finding): number =>
  raisers(finding).length + holding(finding, 'confirmed').length - holding(finding, 'refuted').length;

export const ranked = (findings: readonly Finding[]): Finding[] =>
  findings.toSorted((a, b) => rankOf(a.severity) - rankOf(b.severity) || support(b) - support(a));

export const isAtLeast = (severity: Severity, threshold: Severity): boolean => rankOf(severity) <= rankOf(threshold);

const rankOf = (severity: Severity): number => SEVERITIES.indexOf(severity);

function isSame(one: Claim, other: Claim): boolean {
  if (one.place?.path !== other.place?.path || one.place?.removed !== other.place?.removed) return false;
  const distance = Math.abs((one.place?.line ?? 0) - (other.place?.line ?? 0));
  const [ours, theirs] = [wordsOf(one), wordsOf(other)];
  const shared = [...ours].filter((term) => theirs.has(term)).length / Math.min(ours.size, theirs.size);
  return distance <= NEARBY_LINES && shared >= (distance === 0 ? ALIKE.sameLine : ALIKE.nearby);
}

const wordsOf = ({ title, detail }: Claim): Set<string> => new Set(termsOf(`${title} ${detail}`));

/** `"12"`, `"L12"` and `"12-15"` all mean line 12. Without a number, the quote alone finds the place. */
function firstNumber(line: unknown): number {
  return Number(/\d{1,9}/.exec(String(line))?.[0] ?? 1);
}
