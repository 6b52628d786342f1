// When the loop must stop. These rules see the failed iterations since the user last gave a new fact.
import { sameFailure } from '../../blackboard/search/failure.ts';
import { criteria, failing, type Scorecard } from '../debugging/scorecard.ts';
import type { Stop } from '../debugging/stops.ts';

export const MAX_ITERATIONS = 5;
const COLLAPSE = 3;

export interface Iteration {
  hypothesis: string;
  /** Whether the investigator said that it had been tried in these iterations. */
  admittedRepeat: boolean;
  /** Its fix failed the lint or the build alone, which is no strike against the hypothesis. */
  toolsOnly?: boolean;
  /** Null where no fix was made. */
  scorecard: Scorecard | null;
}

export function stopRule(iterations: readonly Iteration[]): Stop | undefined {
  const cards = iterations.flatMap(({ scorecard }) => scorecard ?? []);
  if (iterations.at(-1)?.scorecard && collapsed(cards)) return 'worse';
  if (oscillates(cards)) return 'oscillation';
  if (!iterations.at(-1)?.toolsOnly && repeats(iterations.filter(({ toolsOnly }) => !toolsOnly)))
    return 'repeated_hypothesis';
  return iterations.length >= MAX_ITERATIONS ? 'iteration_limit' : undefined;
}

/** Two failures in a row, with no rule to stop them, call for other eyes. */
export const isStuck = (iterations: readonly Iteration[]): boolean => iterations.length >= 2;

function collapsed(cards: Scorecard[]): boolean {
  const [before, after] = cards.slice(-2);
  return !!before && !!after && failing(after).length >= COLLAPSE && failing(before).length < COLLAPSE;
}

function oscillates(cards: Scorecard[]): boolean {
  const courses = criteria.map((criterion) =>
    cards
      .slice(-3)
      .map((card) => card[criterion].result)
      .join(' '),
  );
  return courses.includes('fail pass fail') && courses.includes('pass fail pass');
}

function repeats(iterations: readonly Iteration[]): boolean {
  const last = iterations.at(-1);
  const isSame = ({ hypothesis }: Iteration): boolean =>
    hypothesis === last?.hypothesis || sameFailure(hypothesis, last?.hypothesis ?? '');
  return !!last?.admittedRepeat || iterations.slice(0, -1).some(isSame);
}
