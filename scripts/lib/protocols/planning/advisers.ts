// The roles that inform the debate and take no side: the scout, and the specialists that --design and --gtm call in.

import * as z from 'zod';
import { filled } from '../../base/schemas.ts';
import { evidence, json } from '../../run/brief/answers.ts';
import { texts } from '../../run/brief/fields.ts';
import { all, type Flow, note } from '../../run/flow.ts';
import type { Extras } from './mode.ts';
import { askRole, citationsAndGaps, type RecordedRound, type RoleContext, showing, withMaterial } from './roles.ts';

const surveySchema = z.object({
  stack: filled.describe('languages, frameworks and test runner'),
  stage: filled.describe('prototype, early product or mature, and what shows it'),
  auth: filled.optional().describe('how users are identified and authorised, or "none"'),
  findings: z.array(z.object({ what: filled, evidence })).default([]),
});

/** The context with the scout's findings in its material. The debate can go on without them. */
export function* scout(context: RoleContext): Flow<RoleContext> {
  const { value, failure } = yield* askRole('scout/survey', context, 'scout', {
    task: 'scout',
    values: { ...context.fit },
    answer: showing(context.fit.serves ? surveySchema : surveySchema.omit({ auth: true }), json(surveySchema)),
  });
  if (!value) {
    yield* note('scout/failed', `The scout gave no findings (${failure}). The debaters will read for themselves.`);
    return context;
  }
  const { findings, auth, ...rest } = value;
  const project = context.fit.serves || !/^none\b/i.test(auth ?? '') ? { ...rest, auth } : rest;
  return withMaterial(context, { Project: project, "Scout's findings": findings });
}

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

type Consulted = { notes: Notes } & Pick<Advice, 'citations'>;

export function* takeAdvice(context: RoleContext, wanted: Extras): Flow<Advice> {
  function* design(): Flow<[Consulted, Consulted]> {
    const brief = yield* consult('design-thinker', wanted.design, context);
    const material = { 'Design brief': brief.notes };
    return [brief, yield* consult('design-critic', Object.keys(brief.notes).length > 0, context, material)];
  }
  const [[brief, critique], market] = yield* all([design(), consult('go-to-market', wanted.gtm, context)]);
  return {
    design: { ...brief.notes, ...critique.notes },
    gtm: market.notes,
    citations: [brief, critique, market].flatMap(({ citations }) => citations),
  };
}

export const adviceMaterial = ({ design, gtm, citations }: Advice): object => ({
  "Specialists' advice, as evidence": Object.keys({ ...design, ...gtm }).length > 0 && { ...design, ...gtm, citations },
});

function* consult(task: keyof typeof TASKS, wanted: boolean, context: RoleContext, material = {}): Flow<Consulted> {
  if (!wanted) return { notes: {}, citations: [] };
  const answer = json<Record<string, unknown>>(TASKS[task]);
  const given = yield* askRole(`advice/${task}`, context, 'specialist', { task, material, answer });
  if (given.failure) yield* note(`advice/${task}-missing`, `The plan goes without ${task} advice (${given.failure}).`);
  const { evidence: _, ...fields } = given.value ?? {};
  const notes = Object.fromEntries(Object.entries(fields).map(([name, field]) => [name, [field].flat()])) as Notes;
  return { notes, citations: citationsAndGaps(given).citations };
}
