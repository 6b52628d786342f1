// A whole debate, as the decision, the plan and the report read it.
import { gist } from '../../report/gist.ts';
import { type Flow, note } from '../../run/flow.ts';
import type { Advice } from './advisers.ts';
import type { Design } from './design.ts';
import type { Feasibility } from './feasibility.ts';
import type { PlanFrame } from './frame.ts';
import type { RecordedRound } from './roles.ts';
import { type Assessment, riskNotes } from './rules.ts';
import { locked, type Scope } from './scope.ts';

/** The plan has a longer verdict in full. */
const MAX_ANNOUNCED = 400;

export interface Debate {
  frame: PlanFrame;
  scope: Scope;
  design: Design;
  /** What the debate changed in the design. */
  changed: string[];
  advice: Advice;
  assessment: Assessment;
  riskNotes: string[];
  rounds: RecordedRound[];
}

export const debateOf = (
  { frame, scope, advice }: Pick<Debate, 'frame' | 'scope' | 'advice'>,
  { design, changed, ...second }: Feasibility,
  third?: Pick<Feasibility, 'assessment' | 'round'>,
): Debate => ({
  ...{ frame, scope, advice, design, changed },
  assessment: (third ?? second).assessment,
  riskNotes: frame.mode === 'lite' ? riskNotes(locked(scope), design, frame.brief) : [],
  rounds: [scope.round, second.round, ...(third ? [third.round] : [])],
});

/** Holds a round, and tells the user its verdict. */
export function* round<Held extends { round: RecordedRound }>(number: number, flow: Flow<Held>): Flow<Held> {
  const held = yield* flow;
  const { title, verdict, gaps } = held.round;
  const words = [`Round ${number}, ${title.toLowerCase()}:`, gist(verdict, MAX_ANNOUNCED), ...gaps];
  yield* note(`round-${number}/verdict`, words.join(' '));
  return held;
}
