import * as z from 'zod';
import { filled, oneOf } from '../../base/schemas.ts';
import { evidence, json } from '../../run/brief/answers.ts';
import { type Flow, note } from '../../run/flow.ts';
import { type Stage, speak } from './stage.ts';

const surveySchema = z.object({
  stack: filled.describe('languages, frameworks, data store and test runner'),
  stage: filled.describe('prototype, early product or mature, and what shows it'),
  auth: filled.describe('how users are identified and authorised, or "none"'),
  findings: z
    .array(
      z.object({ kind: oneOf(['route', 'page', 'model', 'test', 'other']).catch('other'), what: filled, evidence }),
    )
    .default([]),
});

/** The stage with the scout's findings in its context. The debate can go on without them. */
export function* scout(stage: Stage): Flow<Stage> {
  const { value, failure } = yield* speak('scout/survey', stage, 'scout', {
    task: 'scout',
    answer: json(surveySchema),
  });
  if (!value) {
    yield* note('scout/failed', `The scout gave no findings (${failure}). The debaters will read for themselves.`);
    return stage;
  }
  const { findings, ...project } = value;
  return { ...stage, context: { ...stage.context, Project: project, "Scout's findings": findings } };
}
