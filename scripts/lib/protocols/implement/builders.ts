// Asks builders, and finds out what they changed.
import * as z from 'zod';
import { distinct } from '../../base/lists.ts';
import { filled, oneOf } from '../../base/schemas.ts';
import type { AgentStep } from '../../run/agent.ts';
import { type Checked, json } from '../../run/brief/answers.ts';
import { texts } from '../../run/brief/fields.ts';
import { agent, all, type Flow } from '../../run/flow.ts';
import { planForModels } from '../planning/plan/file.ts';
import { allows } from '../planning/plan/paths.ts';
import type { Task } from '../planning/plan/read.ts';
import { look } from './edits.ts';
import { type Build, contradictionSchema, killFaults, killSchema } from './state.ts';

const builtSchema = z.object({
  status: oneOf(['done', 'blocked']),
  summary: filled.describe('in a few sentences: what you changed and ran, or what stopped you'),
  changed_files: texts('every file that you or your commands added, changed or deleted'),
  warnings: texts('only what the developer must know before they ship it, such as a case that does not work'),
  contradiction: contradictionSchema.optional().describe('only if the work goes against the plan'),
  kill: killSchema.optional().describe("only if one of the plan's kill criteria has come true"),
});

export type Built = Checked<z.infer<typeof builtSchema>>;

export interface BuilderStep extends Pick<AgentStep<Built>, 'task' | 'values' | 'material' | 'continues'> {
  name: string;
  /** Those that it works on. */
  tasks: Task[];
}

/** Has builders work side by side. Their answers come in the order of their steps. */
export function* askBuilders(name: string, build: Build, steps: BuilderStep[]): Flow<Built[]> {
  if (steps.length === 0) return [];
  yield* look(`${name}/before`, build);
  const answers = yield* all(steps.map((step) => askBuilder(build, step)));
  const lists = answers.map(({ changed_files }) => changed_files);
  const named = lists.every((files) => files.length > 0) ? lists.flat() : null;
  const changed = yield* look(`${name}/after`, build, { named });

  for (const { id, paths } of steps.flatMap(({ tasks }) => tasks)) {
    const own = paths.length > 0 ? changed.filter(allows(paths)) : changed;
    build.files = { ...build.files, [id]: distinct([...(build.files[id] ?? []), ...own]) };
  }
  for (const [at, { name: step }] of steps.entries()) {
    build.steps.push(step);
    build.warnings.push(...(answers[at]?.warnings ?? []).map((text) => ({ step, text })));
    build.kill ??= answers[at]?.kill;
  }
  return answers;
}

function* askBuilder(build: Build, { name, material, tasks: _, ...step }: BuilderStep): Flow<Built> {
  const { file, constraints, arbitrations, warnings } = build;
  const outcome = yield* agent(name, {
    ...step,
    role: 'builder',
    material: {
      ...material,
      "Other builders' warnings": warnings.map(({ text }) => text),
      Rulings: arbitrations,
      Constraints: constraints,
      'The plan': planForModels(file),
    },
    answer: json(builtSchema, ({ kill }) => killFaults(file.plan, kill)),
  });
  return outcome.ok ? outcome.value : blocked(`The builder gave no answer (${outcome.reason}).`);
}

const blocked = (summary: string): Built => ({ status: 'blocked', summary, changed_files: [], warnings: [] });
