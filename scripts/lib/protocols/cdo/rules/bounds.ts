import { agentsHeard, type Deliberation, uses } from '../record.ts';

export const MAX_WIDTH = 20;
export const MAX_TURNS = 100;
/** The author and the validator. */
export const FINAL_CALLS = 2;
/** Turns beyond a scheduler's minimums, to make up for agents that fail. */
const SPARE_TURNS = 2;

export interface Range {
  min: number;
  max: number;
}

interface Bounds {
  agents: Range;
  turns: Range;
}

export interface Minimums {
  turns: number;
  agents: number;
}

/** The preset's bounds, as the modifiers move them. No directive has a say here. */
export function boundsOf(state: Deliberation): Bounds {
  const { preset, waves, limits } = state;
  const agents = { ...preset.agents };
  const turns = { ...preset.turns };
  if (uses(state, 'adaptive')) agents.min = 1;
  if (waves) {
    const widths = waves.map((wave) => wave.length);
    agents.min = Math.min(agents.min, ...widths);
    // One more than the widest wave, so that a devil's advocate displaces no approved node.
    agents.max = Math.min(MAX_WIDTH, Math.max(agents.max, Math.max(...widths) + 1));
    turns.min = Math.min(turns.min, waves.length);
    turns.max = Math.min(limits.waves, Math.max(turns.max, waves.length));
  }
  // One turn drafts the steps and the next improves them.
  if (uses(state, 'reality')) turns.min = Math.max(turns.min, 2);
  if (uses(state, 'autoresearch')) {
    agents.max = Math.min(MAX_WIDTH, Math.max(agents.max, Math.ceil(limits.minimums.agents / limits.minimums.turns)));
    turns.min = Math.max(turns.min, limits.minimums.turns);
    turns.max = Math.max(turns.max, scheduledTurns(limits.minimums) + SPARE_TURNS);
  }
  return { agents, turns: { min: turns.min, max: Math.max(turns.min, turns.max) } };
}

/** How many agents the next turn may have: no fewer than keep a scheduler on pace, no more than the calls allow. */
export function widthOf(state: Deliberation, overhead: number): Range {
  const { agents } = boundsOf(state);
  const max = clamp(agents, state.callsLeft - overhead - FINAL_CALLS);
  return { min: clamp({ min: agents.min, max }, pace(state)), max };
}

export const rangeText = ({ min, max }: Range): string => (min === max ? `${min}` : `${min} to ${max}`);

export const clamp = ({ min, max }: Range, wanted: number): number => Math.max(min, Math.min(max, wanted));

const scheduledTurns = ({ turns, agents }: Minimums): number => Math.max(turns, Math.ceil(agents / MAX_WIDTH));

function pace(state: Deliberation): number {
  if (!uses(state, 'autoresearch')) return 0;
  const { minimums } = state.limits;
  const turnsLeft = Math.max(1, scheduledTurns(minimums) - state.turns.length);
  return Math.ceil((minimums.agents - agentsHeard(state.turns)) / turnsLeft);
}
