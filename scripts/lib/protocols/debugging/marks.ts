// How far each item of a report can be trusted. What a model says is assumed at best, however sure it sounds.
import { type Incident, standingAttempt } from './incident.ts';
import type { Criterion, Scorecard } from './scorecard.ts';

type Mark = 'verified' | 'assumed' | 'unknown';

const SHOWN_BY_A_FIX: Criterion[] = ['symptom', 'related', 'regressions'];

/** Whether code saw the failure, and saw the fix hold. No run shows why a fix works, so a cause stays a claim. */
export function marksOf(incident: Incident): Record<'failure' | 'root_cause' | 'fix', Mark> {
  const standing = standingAttempt(incident);
  const holds = SHOWN_BY_A_FIX.every((each) => standing?.scorecard[each].result === 'pass');
  return {
    failure: incident.gate?.reproducer ? 'verified' : 'assumed',
    root_cause: markOfClaim(incident.diagnosis),
    fix: holds ? 'verified' : markOfClaim(standing),
  };
}

const markOfClaim = (claim: unknown): Mark => (claim ? 'assumed' : 'unknown');

/** A criterion that code ran is verified whether it passed or failed. The cause is a critic's opinion. */
export function markOfScore(card: Scorecard, criterion: Criterion): Mark {
  if (card[criterion].result === 'unknown') return 'unknown';
  return criterion === 'cause' ? 'assumed' : 'verified';
}
