import * as z from 'zod';
import { filled } from '../../../base/schemas.ts';
import { type Checked, evidence, json } from '../../../run/brief/answers.ts';
import { answeredOnce, id } from '../../../run/brief/fields.ts';
import { playerFor } from '../../../run/players.ts';
import { askFor, askOrHalt } from '../ask.ts';
import { type Deliberation, latest } from '../record.ts';
import { roleSchema, waveChange } from '../turn/answers.ts';
import type { Hooks } from './hooks.ts';

const criteriaSchema = z.object({ criteria: z.array(filled).min(1).max(12) });

const criteriaVerdictsSchema = z.object({
  verdicts: z.array(z.object({ id, met: z.boolean(), reason: filled.describe('if unmet: what is missing'), evidence })),
  wave: waveChange.default('keep').describe('only if a planned wave is shown'),
  roles: z.array(roleSchema).default([]).describe('to amend or replace it with'),
});

export type CriteriaVerdicts = Checked<z.infer<typeof criteriaVerdictsSchema>>;

export interface JudgeCriterion {
  id: string;
  text: string;
}

export const judgeHooks: Hooks = {
  calls: 1,

  *prepare(state) {
    const step = {
      role: 'judge',
      task: 'cdo/criteria',
      player: playerFor(state.players, 'outsider'),
      answer: json(criteriaSchema),
    };
    const drafted = yield* askOrHalt('criteria', state, step, 'No acceptance criteria could be drawn up');
    return { criteria: drafted?.criteria.map((text, at) => ({ id: `C${at + 1}`, text })) };
  },

  compose: (lineup, state) => ({ ...lineup, aims: state.turns.length > 0 ? unmetCriteria(state) : undefined }),

  /** The judge is shown neither the confidence nor who agrees. */
  *stop(state, { number, synthesis, reality }) {
    if (!synthesis) return {};
    const { criteria = [] } = state;
    const wave = state.waves?.[number];
    const judgement = yield* askFor('judge', state, {
      role: 'judge',
      task: 'cdo/judge',
      player: playerFor(state.players, 'outsider'),
      values: { planned: Boolean(wave) },
      material: {
        'Acceptance criteria': criteria,
        Answer: synthesis.answer,
        Claims: synthesis.claims.map(({ claim, verdict, evidence }) => ({ claim, verdict, evidence })),
        'Declared goals, and the steps toward them': reality,
        'The next planned wave': wave,
      },
      answer: json(criteriaVerdictsSchema, ({ verdicts }) => answeredOnce(criteria, verdicts)),
    });
    const isAsked = (verdict: { id: string }): boolean => criteria.some((each) => each.id === verdict.id);
    return { judgement: judgement && { ...judgement, verdicts: judgement.verdicts.filter(isAsked) } };
  },
};

/** Each criterion as the judge last ruled on it. One that was never judged is unmet. */
export function judgedCriteria(state: Deliberation): (JudgeCriterion & { met: boolean; reason: string })[] {
  const verdicts = latest(state, 'judgement')?.verdicts ?? [];
  return (state.criteria ?? []).map((criterion) => {
    const { met = false, reason = 'never judged' } = verdicts.find((verdict) => verdict.id === criterion.id) ?? {};
    return { ...criterion, met, reason };
  });
}

export const unmetCriteria = (state: Deliberation): string[] =>
  judgedCriteria(state).flatMap(({ id, text, met, reason }) => (met ? [] : `${id}: ${text} (${reason})`));
