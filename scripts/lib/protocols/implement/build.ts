import { listed } from '../../base/text.ts';
import { budget, type Flow } from '../../run/flow.ts';
import { unescaped } from '../planning/plan/file.ts';
import { withId } from '../planning/plan/items.ts';
import { taskWaves } from '../planning/plan/paths.ts';
import type { Task } from '../planning/plan/read.ts';
import { arbitrateChange } from './arbitration.ts';
import { askBuilders, type BuilderStep, type Built } from './builders.ts';
import { askedOf, recordProgress } from './progress.ts';
import { takeUpRevisions } from './revisions.ts';
import { type Build, isBuilt } from './state.ts';

/** Builds the tasks in dependency order, side by side where their paths are apart. The plan may change between waves. */
export function* buildTasks(build: Build): Flow<void> {
  for (;;) {
    const name = `build-${++build.counts.waves}`;
    yield* takeUpRevisions(name, build);
    const wave = nextWave(build);
    if (wave.length === 0) return;
    yield* buildWave(name, build, wave);
    yield* recordProgress(name, build);
  }
}

function nextWave({ file, tasks }: Build): Task[] {
  const isOpen = (id: string): boolean => !withId(tasks, id);
  const open = file.plan.tasks.filter(({ id }) => isOpen(id));
  const [first] = taskWaves(open.map((task) => ({ ...task, after: task.after.filter(isOpen) }))).waves;
  return open.filter(({ id }) => withId(first, id));
}

function* buildWave(name: string, build: Build, wave: Task[]): Flow<void> {
  const { plan } = build.file;
  const due = wave.filter((task) => !whyNotStarted(build, task));
  for (const task of wave.filter((each) => !due.includes(each))) {
    build.tasks.push({ id: task.id, status: 'skipped', summary: whyNotStarted(build, task), asked: [] });
  }
  const steps = due.map((task) => stepFor(name, build, task));
  const answers = yield* askBuilders(name, build, steps);
  for (const [at, task] of due.entries()) {
    if (answers[at]?.withdrawn) continue;
    const { status, summary } = yield* afterRuling(build, steps[at] as BuilderStep, answers[at] as Built);
    build.tasks.push({
      id: task.id,
      status: status === 'done' ? 'built' : 'blocked',
      summary,
      asked: askedOf(plan, task),
    });
  }
}

/** One builder mends all that a round of checks found, since one fault often has the same cause as the next. */
export function* rework(build: Build, findings: readonly object[]): Flow<void> {
  const name = `rework-${build.reworks.length + 1}`;
  const { paths, tasks } = build.file.plan;
  const material = { Findings: findings, 'Your paths': paths };
  const step = { name: `${name}/builder`, task: 'planning/rework', material, tasks };
  const [answer] = yield* askBuilders(name, build, [step]);
  const { status, summary } = yield* afterRuling(build, step, answer as Built);
  if (status === 'blocked') build.warnings.push({ step: step.name, text: summary });
  else build.removals = [];
  build.reworks.push(summary);
  yield* recordProgress(name, build);
}

/** Empty if it is started. */
function whyNotStarted(build: Build, { layer, after }: Task): string {
  if (build.kill) return `Kill criterion ${build.kill.id} stopped the work.`;
  if (build.stopped) return 'The user stopped the work.';
  if (!build.file.plan.layers.includes(layer)) return `The plan's layers leave out the ${layer}.`;
  const missing = after.filter((id) => !isBuilt(build, id));
  return missing.length > 0 ? `It needs ${listed(missing)}.` : '';
}

/** Work that went against the plan is taken up once more, unless it is done and the plan gave way. */
function* afterRuling(build: Build, step: BuilderStep, first: Built): Flow<Built> {
  if (!first.contradiction || build.kill) return first;
  const kept = yield* arbitrateChange(build, first.contradiction);
  if (kept && first.status === 'done') return first;
  yield* budget(`${step.name}-calls`, 1);
  const again = {
    ...step,
    name: `${step.name}-again`,
    values: { ...step.values, again: true },
    continues: step.name,
    untilStarted: undefined,
  };
  const second = (yield* askBuilders(again.name, build, [again]))[0] as Built;
  if (!second.contradiction) return second;
  const { id, change } = second.contradiction;
  const stillAgainst = `It still goes against the plan: ${change}`;
  if (id === first.contradiction.id) return kept ? second : { ...second, status: 'blocked', summary: stillAgainst };
  build.warnings.push({ step: again.name, text: stillAgainst });
  return second;
}

function stepFor(wave: string, { file, tasks, steps, files, signalsRead }: Build, task: Task): BuilderStep {
  const { id, text, layer, serves, paths } = task;
  return {
    name: steps.includes(`build/${id}`) ? `${wave}/${id}` : `build/${id}`,
    tasks: [task],
    untilStarted: (_, at) => at >= signalsRead,
    task: 'planning/build',
    values: { layer, [layer]: true },
    material: {
      'Your task': unescaped(file, text),
      'Its must-haves and paths': { serves, paths },
      'Files from an earlier try at it': files[id],
      'Built so far': tasks.flatMap(({ id, status, summary }) => (status === 'built' ? { id, summary } : [])),
    },
  };
}
