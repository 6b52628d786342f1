import type { Flow } from '../../run/flow.ts';
import { type Check, type Deliberation, type Lineup, type Turn, uses } from '../record.ts';
import { judge } from './judge.ts';
import { modes } from './modes.ts';
import { plan } from './plan.ts';
import { reality } from './reality.ts';
import { scheduler } from './scheduler.ts';

/** Where a modifier takes part in the one turn loop. */
export interface Hooks {
  /** Makes, with one model call, what the preview shows. */
  prepare?: (state: Deliberation) => Flow<Partial<Deliberation>>;
  /** Adjusts the lineup before the bounds are applied. */
  compose?: (lineup: Lineup, state: Deliberation) => Lineup;
  /** Runs between the agents and the synthesizer. */
  synthesize?: (state: Deliberation, turn: Turn) => Flow<Partial<Turn>>;
  /** Runs between the synthesizer and the gates. */
  stop?: (state: Deliberation, turn: Turn) => Flow<Partial<Turn>>;
  /** Its own gates' results, for the record. */
  checks?: (turn: Turn) => Check[];
  /** The most model calls that it adds to a turn. */
  calls?: number;
}

/** In the order in which they run. The other modifiers only move a bound or throw a switch. */
const HOOKS = { judge, plan, modes, reality, autoresearch: scheduler };

export const hooksOf = (state: Deliberation): Hooks[] =>
  Object.entries(HOOKS).flatMap(([name, hooks]) => (uses(state, name) ? hooks : []));

/** A turn's model calls beside its agents': the synthesizer's and the modifiers'. */
export const overheadOf = (state: Deliberation): number =>
  hooksOf(state).reduce((sum, { calls = 0 }) => sum + calls, 1);
