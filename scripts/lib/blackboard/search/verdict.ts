import { MASK } from '../../secrets/mask.ts';
import { type Experience, latestOutcome } from '../experience.ts';
import { bugSchema } from '../shapes.ts';
import { mentionOf, touchedCode } from './code.ts';
import { sameFailure, showsExpected } from './failure.ts';
import type { Likeness } from './rank.ts';

export type MatchVerdict = 'KNOWN_FIX' | 'LIKELY_MATCH' | 'WEAK_SIGNAL' | 'NO_MATCH';

interface KnownFix {
  patch: string;
  reproducer: { command: string; expect?: string | null };
}

/** What likeness alone can say. Coverage speaks for a short query, whose cosine with a long text is always small. */
export function verdictOfLikeness({ score, coverage, sharedTerms }: Omit<Likeness, 'row'>): MatchVerdict {
  const whollyCovered = coverage > 0.99;
  // In a large store, some experience shares a word or two with any query.
  const mayBeChance = sharedTerms === 1 || (sharedTerms === 2 && coverage < 0.5);
  if (mayBeChance) return whollyCovered ? 'WEAK_SIGNAL' : 'NO_MATCH';
  if (score >= 0.5 || (coverage >= 0.8 && score >= 0.3)) return 'LIKELY_MATCH';
  return score >= 0.2 || coverage >= 0.6 ? 'WEAK_SIGNAL' : 'NO_MATCH';
}

/**
 * A fix that was proven, has not failed since, and comes with all that it takes to prove it again. A repository can
 * supply such a claim, so run the reproducer only once it is approved.
 */
export function provenFix(experience: Experience): KnownFix | undefined {
  if (!experience.fix) return undefined;
  const { patch, reproducer, proof } = bugSchema.safeParse(experience).data?.fix ?? {};
  const stands = proof?.verdict === 'proven' && latestOutcome(experience) !== 'failed';
  const whole = patch && reproducer && !(patch + reproducer.command).includes(MASK);
  return stands && whole ? { patch, reproducer } : undefined;
}

/** By the failure's text and the code that the fix touched, whatever else the two reports say. */
export function verdictOfFailure(experience: Experience, query: string): MatchVerdict {
  const failures = [experience.symptom, experience.task_description].filter((text) => typeof text === 'string');
  const expect = Object(experience.fix).reproducer?.expect;
  const shown = typeof expect === 'string' && showsExpected(expect, query);
  const isSame = experience.fix && (shown || failures.some((failure) => sameFailure(failure, query)));
  if (isSame && provenFix(experience)) return 'KNOWN_FIX';
  const mention = mentionOf(touchedCode(experience), query);
  if (shown || mention === 'sure') return 'LIKELY_MATCH';
  return mention ? 'WEAK_SIGNAL' : 'NO_MATCH';
}

export const stronger = (one: MatchVerdict, other: MatchVerdict): MatchVerdict =>
  STRENGTH[one] > STRENGTH[other] ? one : other;

const STRENGTH: Record<MatchVerdict, number> = { KNOWN_FIX: 3, LIKELY_MATCH: 2, WEAK_SIGNAL: 1, NO_MATCH: 0 };

export const strongestFirst = <Judged extends { verdict: MatchVerdict; score: number }>(
  one: Judged,
  other: Judged,
): number => STRENGTH[other.verdict] - STRENGTH[one.verdict] || other.score - one.score;
