import { type Flow, quickAction } from '../../../run/flow.ts';
import { hooksOf, overheadOf } from '../modifiers/hooks.ts';
import type { Check, Deliberation, Lineup } from '../record.ts';
import { widthOf } from '../rules/bounds.ts';
import { fitLineup, proposedLineup } from '../rules/lineup.ts';
import { skillText } from '../skills/discover.ts';
import { equip } from '../skills/fit.ts';

export interface Composed {
  lineup: Lineup;
  checks: Check[];
  /** The text of each skill that the lineup uses. */
  skills: Record<string, string>;
}

export const compose = (name: string, state: Deliberation): Flow<Composed> =>
  quickAction(name, () => {
    const { lineup, checks } = lineUp(state);
    const roles = lineup.roles.map((role) => equip(state, role));
    const used = state.skills.filter(({ name }) => roles.some(({ skills }) => skills?.includes(name)));
    const skills = Object.fromEntries(used.map((skill) => [skill.name, skillText(skill)]));
    return { lineup: { ...lineup, roles }, checks, skills };
  });

/** The directive proposes and the modifiers adjust. The bounds come last, so that nothing gets round them. */
export function lineUp(state: Deliberation): Omit<Composed, 'skills'> {
  const wanted = hooksOf(state).reduce((draft, hook) => hook.compose?.(draft, state) ?? draft, proposedLineup(state));
  return fitLineup(state, wanted, widthOf(state, overheadOf(state)));
}
