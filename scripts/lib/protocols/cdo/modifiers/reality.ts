import * as z from 'zod';
import { filled, oneOf } from '../../../base/schemas.ts';
import { plural } from '../../../base/text.ts';
import { isFound } from '../../../evidence/citation.ts';
import { type Checked, evidence, json } from '../../../run/brief/answers.ts';
import { texts } from '../../../run/brief/fields.ts';
import { askFor } from '../ask.ts';
import { answered, latest } from '../record.ts';
import type { Hooks } from './hooks.ts';

const realitySchema = z.object({
  goals: z.array(
    z.object({
      goal: filled,
      status: oneOf(['met', 'partial', 'missing']),
      declared: z.object({ evidence }).describe('where the project states the goal'),
      code: z.object({ finding: filled, evidence }).describe('what the code does; if nothing, cite where it would be'),
    }),
  ),
  steps: texts('in order, each with the goal that it serves and how to tell that it is done'),
});

export type Reality = Checked<z.infer<typeof realitySchema>>;
type Goal = Reality['goals'][number];

export const realityHooks: Hooks = {
  calls: 1,

  *synthesize(state, turn) {
    const draft = latest(state, 'reality');
    const compared = yield* askFor('reality', state, {
      role: 'synthesizer',
      task: 'cdo/reality',
      values: { improving: Boolean(draft) },
      material: { 'The draft': draft, "This turn's work": answered(turn).map(({ work }) => work) },
      answer: json(realitySchema, ({ goals }) => goals.flatMap(goalFaults)),
    });
    return { reality: compared };
  },

  checks({ reality: compared }) {
    const detail = compared ? `${plural(compared.goals.length, 'goal')}, cited on both sides` : 'no usable comparison';
    return [{ gate: 'goals cited', passed: compared !== undefined, detail }];
  },
};

/** That something is absent cannot be quoted, so a missing goal needs only a place that code has not ruled out. */
function goalFaults({ goal, status, declared, code }: Goal): string[] {
  const shown = code.evidence.some((cited) => (status === 'missing' ? cited.status !== 'not_found' : isFound(cited)));
  return [
    ...(declared.evidence.some(isFound) ? [] : [`Quote where the project declares "${goal}", or leave that goal out.`]),
    ...(shown ? [] : [`Quote the code that shows "${goal}" to be ${status}.`]),
  ];
}
