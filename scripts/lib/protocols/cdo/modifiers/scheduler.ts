import { agentsHeard, answered, type Check, type Deliberation, type Role, type TurnRecord } from '../record.ts';
import { reserves } from '../rules/lineup.ts';
import { ADVOCATE, keyOf } from '../rules/names.ts';
import { isBarren, strategyAfter } from '../rules/schedule.ts';
import type { Hooks } from './hooks.ts';

export const schedulerHooks: Hooks = {
  compose(lineup, state) {
    const strategy = strategyAfter(state.turns, state.limits.minimums.turns);
    if (isBarren(state.turns)) {
      const wave = lineup.wave && 'replace';
      return { aims: lineup.aims, wave, strategy, pivot: true, roles: freshRoles(state) };
    }
    const advocates = strategy === 'devil_advocate' ? [{ name: ADVOCATE, viewpoint: '' }] : [];
    return { ...lineup, strategy, roles: [...lineup.roles, ...advocates] };
  },

  checks: (turn) => [healthOf(turn)],
};

export function healthOf(turn: TurnRecord): Check {
  const [heard, asked] = [answered(turn).length, turn.contributions.length];
  const failure = turn.contributions.find((each) => each.failure)?.failure;
  const parts = [`${heard} of ${asked} agents answered`, failure, !turn.synthesis && 'there is no synthesis'];
  const passed = turn.synthesis !== undefined && heard * 2 >= asked;
  return { gate: 'health', passed, detail: parts.filter(Boolean).join('; ') };
}

export function counters({ turns, limits: { minimums } }: Deliberation, { lineup }: TurnRecord): string {
  const strategy = `strategy ${lineup.strategy}${lineup.pivot ? ' (a pivot)' : ''}`;
  return `${strategy}, turns ${turns.length}/${minimums.turns}, agents ${agentsHeard(turns)}/${minimums.agents}`;
}

/** A pivot sets the directive aside, and gives the last turn's places to the roles that have waited longest. */
function freshRoles(state: Deliberation): Role[] {
  const lastSat = (key: string): number =>
    state.turns.findLastIndex(({ lineup }) => lineup.roles.some(({ name }) => name === key));
  const byKey = new Map(reserves(state).map((role) => [keyOf(role.name), role]));
  const waiting = [...byKey].sort(([a], [b]) => lastSat(a) - lastSat(b));
  return waiting.slice(0, state.turns.at(-1)?.lineup.roles.length).map(([, role]) => role);
}
