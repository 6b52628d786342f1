// The specialists that --design and --gtm call in.

import * as z from 'zod';
import { filled } from '../../base/schemas.ts';
import { evidence, json } from '../../run/brief/answers.ts';
import { texts } from '../../run/brief/fields.ts';
import { all, type Flow, note } from '../../run/flow.ts';
import type { Extras } from './mode.ts';
import { type RecordedRound, type Stage, speak, testimony } from './stage.ts';

const some = z.array(filled).min(1);

const TASKS = {
  'design-thinker': z.object({ user_needs: some, ux_goals: some, evidence }),
  'design-critic': z.object({ critique: texts(), evidence }),
  'go-to-market': z.object({ positioning: filled, discovery: some, launch_order: some, evidence }),
};

/** Lists of sentences, by the name of the answer's field. */
export type Notes = Record<string, string[]>;

export interface Advice {
  design: Notes;
  gtm: Notes;
  citations: RecordedRound['citations'];
}

export function* takeAdvice(stage: Stage, wanted: Extras): Flow<Advice> {
  function* design() {
    const brief = yield* consult('design-thinker', wanted.design, stage);
    const material = { 'Design brief': brief.notes };
    return [brief, yield* consult('design-critic', Object.keys(brief.notes).length > 0, stage, material)] as const;
  }
  const [[brief, critique], market] = yield* all([design(), consult('go-to-market', wanted.gtm, stage)]);
  return {
    design: { ...brief.notes, ...critique.notes },
    gtm: market.notes,
    citations: [brief, critique, market].flatMap(({ citations }) => citations),
  };
}

export const adviceMaterial = ({ design, gtm, citations }: Advice) => ({
  "Specialists' advice, as evidence": Object.keys({ ...design, ...gtm }).length > 0 && { ...design, ...gtm, citations },
});

function* consult(task: keyof typeof TASKS, wanted: boolean, stage: Stage, material = {}) {
  if (!wanted) return { notes: {}, citations: [] };
  const answer = json<Record<string, unknown>>(TASKS[task]);
  const heard = yield* speak(`advice/${task}`, stage, 'specialist', { task, material, answer });
  if (heard.failure) yield* note(`advice/${task}-missing`, `The plan goes without ${task} advice (${heard.failure}).`);
  const { evidence: _, ...fields } = heard.value ?? {};
  const notes = Object.fromEntries(Object.entries(fields).map(([name, field]) => [name, [field].flat()])) as Notes;
  return { notes, citations: testimony(heard).citations };
}
