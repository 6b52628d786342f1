import * as z from 'zod';
import { filled, oneOf } from '../../base/schemas.ts';
import { listed } from '../../base/text.ts';
import type { AgentStep } from '../../run/agent.ts';
import { type Checked, json } from '../../run/brief/answers.ts';
import { agent, all, budget, type Flow } from '../../run/flow.ts';
import { unescaped } from '../planning/plan/file.ts';
import { taskWaves } from '../planning/plan/paths.ts';
import type { Task } from '../planning/plan/read.ts';
import { arbitrateChange } from './arbitration.ts';
import { type Build, contradictionSchema, isBuilt, killFaults, killSchema } from './state.ts';

const builtSchema = z.object({
  status: oneOf(['done', 'blocked']),
  summary: filled.describe('in a few sentences: what you changed and ran, or what stopped you'),
  contradiction: contradictionSchema.optional().describe('only if the work goes against the plan'),
  kill: killSchema.optional().describe("only if one of the plan's kill criteria has come true"),
});

type Built = Checked<z.infer<typeof builtSchema>>;
type BuilderStep = Pick<AgentStep<Built>, 'task' | 'values' | 'material' | 'continues'> & { step: string };

/** Builds the tasks in dependency order, side by side where their paths are apart. */
export function* buildTasks(build: Build): Flow<void> {
  for (const wave of taskWaves(build.file.plan.tasks).waves) {
    const due = wave.filter((task) => !whyNotStarted(build, task));
    for (const task of wave.filter((each) => !due.includes(each))) {
      build.tasks.push({ id: task.id, status: 'skipped', summary: whyNotStarted(build, task) });
    }
    const answers = yield* all(due.map((task) => askBuilder(build, stepFor(build, task))));
    build.kill ??= answers.find(({ kill }) => kill)?.kill;
    for (const [at, task] of due.entries()) {
      const { status, summary } = yield* afterRuling(build, stepFor(build, task), answers[at] as Built);
      build.tasks.push({ id: task.id, status: status === 'done' ? 'built' : 'blocked', summary });
    }
  }
}

/** One builder mends all that a round of checks found, since one fault often has the same cause as the next. */
export function* rework(build: Build, findings: readonly object[]): Flow<void> {
  build.reworks++;
  const material = { Findings: findings, 'Your paths': build.file.plan.paths };
  const asked = { step: `rework-${build.reworks}/builder`, task: 'planning/rework', material };
  const answer = yield* askBuilder(build, asked);
  build.kill = answer.kill;
  yield* afterRuling(build, asked, answer);
}

/** Why a task is not started; empty if it is. */
function whyNotStarted(build: Build, { layer, after }: Task): string {
  if (build.kill) return `Kill criterion ${build.kill.id} stopped the work.`;
  if (!build.file.plan.layers.includes(layer)) return `The plan's layers leave out the ${layer}.`;
  const missing = after.filter((id) => !isBuilt(build, id));
  return missing.length > 0 ? `It needs ${listed(missing)}.` : '';
}

/** Work that went against the plan is taken up once more, unless it is done and the plan gave way. */
function* afterRuling(build: Build, asked: BuilderStep, first: Built): Flow<Built> {
  if (!first.contradiction || build.kill) return first;
  const kept = yield* arbitrateChange(build, first.contradiction);
  if (kept && first.status === 'done') return first;
  yield* budget(`${asked.step}-calls`, 1);
  const values = { ...asked.values, again: true };
  const second = yield* askBuilder(build, { ...asked, step: `${asked.step}-again`, values, continues: asked.step });
  build.kill = second.kill;
  if (kept || second.contradiction?.id !== first.contradiction.id) return second;
  return { status: 'blocked', summary: `It still goes against the plan: ${second.contradiction.change}` };
}

const stepFor = ({ file, tasks }: Build, { id, text, layer, serves, paths }: Task): BuilderStep => ({
  step: `build/${id}`,
  task: 'planning/build',
  values: { layer, [layer]: true },
  material: {
    'Your task': unescaped(file, text),
    'Its must-haves and paths': { serves, paths },
    'Built so far': tasks.filter(({ status }) => status === 'built'),
  },
});

function* askBuilder(
  { file, planText, constraints, arbitrations }: Build,
  { step, material, ...asked }: BuilderStep,
): Flow<Built> {
  const outcome = yield* agent(step, {
    ...asked,
    role: 'builder',
    material: { ...material, Rulings: arbitrations, Constraints: constraints, 'The plan': planText },
    answer: json(builtSchema, ({ kill }) => killFaults(file.plan, kill)),
  });
  return outcome.ok ? outcome.value : { status: 'blocked', summary: `The builder gave no answer (${outcome.reason}).` };
}
