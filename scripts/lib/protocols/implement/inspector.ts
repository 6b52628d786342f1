// A fresh model judges the change against the plan's must-haves and exclusions.
import * as z from 'zod';
import { filled, oneOf } from '../../base/schemas.ts';
import { type Checked, evidence, json } from '../../run/brief/answers.ts';
import { answeredOnce, id } from '../../run/brief/fields.ts';
import { agent, type Flow, note } from '../../run/flow.ts';
import { playerFor } from '../../run/players.ts';
import { planForModels, unescaped } from '../planning/plan/file.ts';
import type { PlanItem } from '../planning/plan/read.ts';
import type { Checks } from './inspect.ts';
import { type Build, killFaults, killSchema } from './state.ts';

const judgementSchema = z.object({
  must_haves: z.array(z.object({ id, verdict: oneOf(['met', 'not_met', 'unsure']), reason: filled, evidence })),
  exclusions: z.array(z.object({ id, verdict: oneOf(['kept', 'broken']), reason: filled, evidence })).default([]),
  kill: killSchema.optional().describe("only if one of the plan's kill criteria has come true"),
});

export type Judgement = Checked<z.infer<typeof judgementSchema>>;

export function* askInspector(
  name: string,
  build: Build,
  { snapshot, ...checks }: Checks,
  diff: string,
): Flow<Judgement | null> {
  const { plan } = build.file;
  const listing = (entries: PlanItem[]): object[] =>
    entries.map(({ id, text }) => ({ id, text: unescaped(build.file, text) }));
  const outcome = yield* agent(`${name}/inspector`, {
    role: 'inspector',
    task: 'planning/review',
    material: {
      'Must-haves': listing(plan.mustHaves),
      Exclusions: listing(plan.exclusions),
      'Acceptance commands': checks.commands.map(({ command, passed }) => ({ command, passed })),
      Suite: checks.suite?.reason,
      'Tests that the change rewrote, and fails as they were': checks.suite?.old_form_failures,
      'Refused changes': build.arbitrations.flatMap(({ kept, change }) => (kept ? [] : change)),
      'The plan': planForModels(build.file),
      'The change': diff || 'No file was changed.',
    },
    answer: json(judgementSchema, ({ must_haves, exclusions, kill }) => [
      ...answeredOnce(plan.mustHaves, must_haves),
      ...answeredOnce(plan.exclusions, exclusions),
      ...killFaults(plan, kill),
    ]),
    player: playerFor(build.players, 'outsider'),
    workspace: { access: 'read', snapshot },
  });
  if (outcome.ok) return outcome.value;
  yield* note(`${name}/failed`, `The reviewer gave no answer (${outcome.reason}), so nothing counts as verified.`);
  return null;
}
