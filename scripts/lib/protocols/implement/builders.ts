// Asks builders, and finds out what they changed.
import { join } from 'node:path';
import * as z from 'zod';
import { distinct } from '../../base/lists.ts';
import { filled, oneOf } from '../../base/schemas.ts';
import { openWorktree } from '../../change/worktree.ts';
import { someOf } from '../../report/gist.ts';
import type { AgentStep } from '../../run/agent.ts';
import { type Checked, json } from '../../run/brief/answers.ts';
import { texts } from '../../run/brief/fields.ts';
import { type ActionContext, action, agent, all, type Flow } from '../../run/flow.ts';
import { mergeIntoWorkingTree } from '../../workspace/merge.ts';
import { writePatch } from '../../workspace/patches.ts';
import { captureTree, overlayTree } from '../../workspace/trees.ts';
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

/** `withdrawn` is a step that the user's word overtook before a builder had it. */
export type Built = Checked<z.infer<typeof builtSchema>> & { withdrawn?: boolean };

export interface BuilderStep
  extends Pick<AgentStep<Built>, 'task' | 'values' | 'material' | 'continues' | 'untilStarted'> {
  name: string;
  /** Those that it works on. */
  tasks: Task[];
}

/** Has builders work side by side. Their answers come in the order of their steps. */
export function* askBuilders(name: string, build: Build, steps: BuilderStep[]): Flow<Built[]> {
  if (steps.length === 0) return [];
  yield* look(`${name}/before`, build);
  const { answers, named } = yield* (build.builder.seat ? inWorktrees : inPlace)(name, build, steps);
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

interface Answered {
  answers: Built[];
  /** The files that they changed, if all of that is known. */
  named: string[] | null;
}

function* inPlace(_: string, build: Build, steps: BuilderStep[]): Flow<Answered> {
  const answers = yield* all(steps.map((step) => askBuilder(build, step)));
  const lists = answers.map(({ changed_files }) => changed_files);
  return { answers, named: lists.every((files) => files.length > 0) ? lists.flat() : null };
}

/** Seats never touch the user's tree. Each works on a copy of it, and we bring the work in, all of it or none. */
function* inWorktrees(name: string, build: Build, steps: BuilderStep[]): Flow<Answered> {
  const { tree: base } = build.edits;
  function* inWorktree(step: BuilderStep, at: number): Flow<{ step: BuilderStep; answer: Built; changed: string }> {
    const folder = yield* openWorktree(`${step.name}/worktree`, `builder-${at + 1}`, base);
    const answer = yield* askBuilder(build, step, folder);
    const changed = yield* action(`${step.name}/tree`, async ({ project }) =>
      overlayTree(project, await captureTree(project, folder), base, [build.file.path]),
    );
    return { step, answer, changed };
  }
  const finished = yield* all(steps.map(inWorktree));

  yield* look(`${name}/meanwhile`, build);
  const answers: Built[] = [];
  for (const { step, answer, changed } of finished) {
    const broughtIn = yield* action(`${step.name}/merge`, (context) => bringIn(context, step, { base, changed }));
    answers.push({ ...answer, ...broughtIn });
  }
  return { answers, named: answers.flatMap(({ changed_files }) => changed_files) };
}

async function bringIn(
  { project, folder, key }: ActionContext,
  { name }: BuilderStep,
  trees: { base: string; changed: string },
): Promise<Partial<Built>> {
  const merge = await mergeIntoWorkingTree(project, trees, key);
  if (merge.merged) return { changed_files: merge.paths };
  const patch = join(folder, `${name.replaceAll('/', '-')}-unmerged.patch`);
  await writePatch(project, trees.base, trees.changed, patch);
  const summary = `Its work clashes with other edits to ${someOf(merge.conflicts)}, so none of it was brought in. It is kept in ${patch}.`;
  return { status: 'blocked', summary, changed_files: [] };
}

function* askBuilder(build: Build, { name, material, tasks: _, ...step }: BuilderStep, folder?: string): Flow<Built> {
  const { file, constraints, arbitrations, warnings } = build;
  const outcome = yield* agent(name, {
    ...step,
    role: 'builder',
    player: build.builder,
    workspace: folder ? { access: 'edit', folder } : undefined,
    timeout: build.settings.seatTimeout,
    material: {
      ...material,
      "Other builders' warnings": warnings.map(({ text }) => text),
      Rulings: arbitrations,
      Constraints: constraints,
      'The plan': planForModels(file),
    },
    answer: json(builtSchema, ({ kill }) => killFaults(file.plan, kill)),
  });
  if (outcome.ok) return outcome.value;
  const summary = `The builder gave no answer (${outcome.reason}).`;
  return { status: 'blocked', summary, changed_files: [], warnings: [], withdrawn: outcome.kind === 'withdrawn' };
}
