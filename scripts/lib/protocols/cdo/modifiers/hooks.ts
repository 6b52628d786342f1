import { sumOf } from '../../../base/lists.ts';
import type { Flow } from '../../../run/flow.ts';
import { type Check, type Deliberation, type Lineup, type TurnRecord, uses } from '../record.ts';
import { judgeHooks } from './judge.ts';
import { modesHooks } from './modes.ts';
import { planHooks } from './plan.ts';
import { realityHooks } from './reality.ts';
import { schedulerHooks } from './scheduler.ts';

/** Where a modifier takes part in the one turn loop. */
export interface Hooks {
  /** Makes, with one model call, what the preview shows. */
  prepare?: (state: Deliberation) => Flow<Partial<Deliberation>>;
  /** Adjusts the lineup before the bounds are applied. */
  compose?: (lineup: Lineup, state: Deliberation) => Lineup;
  /** Runs between the agents and the synthesizer. */
  synthesize?: (state: Deliberation, turn: TurnRecord) => Flow<Partial<TurnRecord>>;
  /** Runs between the synthesizer and the gates. */
  stop?: (state: Deliberation, turn: TurnRecord) => Flow<Partial<TurnRecord>>;
  /** Its own gates' results, for the record. */
  checks?: (turn: TurnRecord) => Check[];
  /** The most model calls that it adds to a turn. */
  calls?: number;
}

/** In the order in which they run. The other modifiers only move a bound or throw a switch. */
const HOOKS = {
  judge: judgeHooks,
  plan: planHooks,
  modes: modesHooks,
  reality: realityHooks,
  autoresearch: schedulerHooks,
};

export const hooksOf = (state: Deliberation): Hooks[] =>
  Object.entries(HOOKS).flatMap(([name, hooks]) => (uses(state, name) ? hooks : []));

/** A turn's model calls beside its agents': the synthesizer's and the modifiers'. */
export const overheadOf = (state: Deliberation): number => 1 + sumOf(hooksOf(state), ({ calls = 0 }) => calls);
