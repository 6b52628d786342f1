import * as z from 'zod';
import { filled, oneOf } from '../../base/schemas.ts';
import { listed } from '../../base/text.ts';
import type { AgentStep } from '../../run/agent.ts';
import { type Checked, json } from '../../run/brief/answers.ts';
import { agent, all, budget, type Flow } from '../../run/flow.ts';
import { taskWaves } from '../planning/plan/paths.ts';
import type { Task } from '../planning/plan/read.ts';
import { settle } from './settle.ts';
import { unescaped } from './terms.ts';
import { contradictionSchema, isBuilt, killFaults, killSchema, type Work } from './work.ts';

const builtSchema = z.object({
  status: oneOf(['done', 'blocked']),
  summary: filled.describe('in a few sentences: what you changed and ran, or what stopped you'),
  contradiction: contradictionSchema.optional().describe('only if the work goes against the plan'),
  kill: killSchema.optional().describe("only if one of the plan's kill criteria has come true"),
});

type Built = Checked<z.infer<typeof builtSchema>>;
type Turn = Pick<AgentStep<Built>, 'task' | 'values' | 'material' | 'continues'> & { step: string };

/** Builds the tasks in dependency order, side by side where their paths are apart. */
export function* buildTasks(work: Work): Flow<void> {
  for (const wave of taskWaves(work.file.plan.tasks).waves) {
    const due = wave.filter((task) => !hindrance(work, task));
    for (const task of wave.filter((each) => !due.includes(each))) {
      work.tasks.push({ id: task.id, status: 'skipped', summary: hindrance(work, task) });
    }
    const answers = yield* all(due.map((task) => askBuilder(work, turnFor(work, task))));
    work.kill ??= answers.find(({ kill }) => kill)?.kill;
    for (const [at, task] of due.entries()) {
      const { status, summary } = yield* afterRuling(work, turnFor(work, task), answers[at] as Built);
      work.tasks.push({ id: task.id, status: status === 'done' ? 'built' : 'blocked', summary });
    }
  }
}

/** One builder mends all that a round of checks found, since one fault often has the same cause as the next. */
export function* rework(work: Work, findings: readonly object[]): Flow<void> {
  work.reworks++;
  const material = { Findings: findings, 'Your paths': work.file.plan.paths };
  const turn = { step: `rework-${work.reworks}/builder`, task: 'planning/rework', material };
  const answer = yield* askBuilder(work, turn);
  work.kill = answer.kill;
  yield* afterRuling(work, turn, answer);
}

/** Why a task is not started; empty if it is. */
function hindrance(work: Work, { layer, after }: Task): string {
  if (work.kill) return `Kill criterion ${work.kill.id} stopped the work.`;
  if (!work.file.plan.layers.includes(layer)) return `The plan's layers leave out the ${layer}.`;
  const missing = after.filter((id) => !isBuilt(work, id));
  return missing.length > 0 ? `It needs ${listed(missing)}.` : '';
}

/** Work that went against the plan is taken up once more, unless it is done and the plan gave way. */
function* afterRuling(work: Work, turn: Turn, first: Built): Flow<Built> {
  if (!first.contradiction || work.kill) return first;
  const kept = yield* settle(work, first.contradiction);
  if (kept && first.status === 'done') return first;
  yield* budget(`${turn.step}-calls`, 1);
  const values = { ...turn.values, again: true };
  const second = yield* askBuilder(work, { ...turn, step: `${turn.step}-again`, values, continues: turn.step });
  work.kill = second.kill;
  if (kept || second.contradiction?.id !== first.contradiction.id) return second;
  return { status: 'blocked', summary: `It still goes against the plan: ${second.contradiction.change}` };
}

const turnFor = ({ file, tasks }: Work, { id, text, layer, serves, paths }: Task): Turn => ({
  step: `build/${id}`,
  task: 'planning/build',
  values: { layer, [layer]: true },
  material: {
    'Your task': unescaped(file, text),
    'Its must-haves and paths': { serves, paths },
    'Built so far': tasks.filter(({ status }) => status === 'built'),
  },
});

function* askBuilder({ file, terms, constraints, settlements }: Work, { step, material, ...turn }: Turn): Flow<Built> {
  const outcome = yield* agent(step, {
    ...turn,
    role: 'builder',
    material: { ...material, Rulings: settlements, Constraints: constraints, 'The plan': terms },
    answer: json(builtSchema, ({ kill }) => killFaults(file.plan, kill)),
  });
  return outcome.ok ? outcome.value : { status: 'blocked', summary: `The builder gave no answer (${outcome.reason}).` };
}
