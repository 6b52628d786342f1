import * as z from 'zod';
import { json } from '../../../run/brief/answers.ts';
import { texts } from '../../../run/brief/fields.ts';
import { askOrHalt } from '../ask.ts';
import { planFaults, revisedWave, wavesOf } from '../rules/waves.ts';
import { skillMenu } from '../skills/fit.ts';
import { roleSchema } from '../turn/answers.ts';
import type { Hooks } from './hooks.ts';

const planSchema = z.object({
  nodes: z.array(roleSchema.extend({ needs: texts('the names of the nodes whose results it builds on') })).min(1),
});

export const planHooks: Hooks = {
  *prepare(state) {
    const installed = state.skills.map(({ name }) => name);
    const step = {
      role: 'synthesizer',
      task: 'cdo/plan',
      values: { waves: state.limits.waves, width: state.preset.agents.max, skilled: installed.length > 0 },
      material: {
        'Acceptance criteria': state.criteria,
        'The plan that the user sent back': state.waves?.flat(),
        Domain: state.domain,
        'Installed skills': skillMenu(state),
      },
      answer: json(planSchema, ({ nodes }) => planFaults(nodes, state.limits.waves, installed)),
    };
    const drafted = yield* askOrHalt('plan', state, step, 'No valid plan could be drawn up');
    return { waves: drafted && wavesOf(drafted.nodes) };
  },

  /** The judge's change goes before the directive's. Past the last wave, the directive alone composes. */
  compose(lineup, { waves, turns }) {
    const planned = waves?.[turns.length];
    if (!planned) return lineup;
    const { judgement, synthesis } = turns.at(-1) ?? {};
    const change = [judgement, synthesis?.directive.next].find(
      (said) => said?.wave && said.wave !== 'keep' && said.roles.length > 0,
    );
    const wave = change?.wave ?? 'keep';
    return { ...lineup, wave, roles: revisedWave(planned, wave, change?.roles ?? []) };
  },
};
