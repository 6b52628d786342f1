// How far each item of a report can be trusted. What a model says is assumed at best, however sure it sounds.
import { type Incident, standingAttempt, testOfDiagnosis } from './incident.ts';
import type { Criterion, Scorecard } from './scorecard.ts';

export type Mark = 'verified' | 'assumed' | 'unknown';

export function marksOf(incident: Incident): Record<'failure' | 'root_cause' | 'fix', Mark> {
  const [tested, standing] = [testOfDiagnosis(incident), standingAttempt(incident)];
  // That a fix works does not show why, so a cause needs a test of its own.
  const isCause = tested?.checks?.prediction && passes(tested?.scorecard, 'symptom', 'prediction', 'cause');
  const isFix = passes(standing?.scorecard, 'symptom', 'related', 'regressions');
  return {
    failure: incident.gate?.reproducer ? 'verified' : 'assumed',
    root_cause: isCause ? 'verified' : markOfClaim(incident.diagnosis),
    fix: isFix ? 'verified' : markOfClaim(standing),
  };
}

export const markOfClaim = (claim: unknown): Mark => (claim ? 'assumed' : 'unknown');

/** A criterion that code ran is verified whether it passed or failed. The cause is a critic's opinion. */
export function markOfScore(card: Scorecard, criterion: Criterion): Mark {
  if (card[criterion].result === 'unknown') return 'unknown';
  return criterion === 'cause' ? 'assumed' : 'verified';
}

const passes = (card: Scorecard | undefined, ...wanted: Criterion[]): boolean =>
  wanted.every((each) => card?.[each].result === 'pass');
