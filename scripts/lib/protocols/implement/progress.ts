// What is built stays built: when the plan changes under a run, and from one run to the next.
import { distinct } from '../../base/lists.ts';
import { listed } from '../../base/text.ts';
import { runOn } from '../../change/commands.ts';
import { pathsBetween } from '../../change/worktree.ts';
import { type ActionContext, action, type Flow, note, question } from '../../run/flow.ts';
import { buildsOf } from '../planning/plan/builds.ts';
import { withId } from '../planning/plan/items.ts';
import { planAllows } from '../planning/plan/paths.ts';
import type { Plan, Task } from '../planning/plan/read.ts';
import { acceptanceCommands, settingsFor } from './commands.ts';
import { look } from './edits.ts';
import { unbuiltFor } from './rules.ts';
import type { Build } from './state.ts';
import { revert } from './strays.ts';

/** Later runs read this from the journal, so fields may only be added. */
interface Progress extends Pick<Build, 'tasks' | 'files' | 'warnings' | 'ledger'> {
  /** The run that wrote the plan. One that is planned anew starts afresh. */
  planned: string | null;
  /** The tree before any of it was built, and the files that differ from that. */
  unbuilt: string;
  changed: string[];
}

/** An exception that the user granted describes what was built, and asks for nothing new. */
export const askedOf = ({ mustHaves }: Plan, { text, serves }: Task): string[] => [
  text,
  ...serves.flatMap((id) => withId(mustHaves, id)?.text.replace(/ — EXCEPT .*/, '') ?? []),
];

export function* recordProgress(
  name: string,
  { file, edits, tasks, files, warnings, reworks, ledger }: Build,
): Flow<void> {
  const allowed = planAllows(file.plan);
  const changed = distinct([...edits.earlier.files, ...edits.changed.filter(allowed)]);
  const progress: Progress = {
    planned: file.plan.head.run ?? null,
    unbuilt: edits.unbuilt,
    changed,
    tasks,
    files,
    // Why a rework was blocked is no news to a run that tries it again.
    warnings: warnings.filter(({ text }) => !reworks.includes(text)),
    ledger,
  };
  yield* action(`${name}/progress`, () => progress);
}

/** What the last run of this plan built, as far as it is still there. */
export const findEarlierWork = (build: Build): Flow<Progress | null> =>
  action('lock/earlier', (context) => earlierProgress(context, build));

/** Keeps what the plan still asks for, and what still passes. */
export function* takeOverEarlierWork(build: Build, earlier: Progress): Flow<void> {
  build.edits.earlier = { base: earlier.unbuilt, files: earlier.changed };
  build.files = earlier.files;
  build.tasks = earlier.tasks;
  yield* look('lock/look', build);
  yield* keepWhatStands('lock', build);

  const { plan } = build.file;
  const due = plan.criteria.filter(({ serves }) => serves.every((id) => unbuiltFor(id, build).length === 0));
  const commands = acceptanceCommands(build, due);
  const settings = yield* settingsFor('lock', build, earlier.changed);
  const runs = yield* action('lock/still-passes', (context) => runOn(context, settings, build.edits.tree, commands));
  const failing = due.filter(({ command }) => runs.some((run) => run.command === command && !run.passed));
  const isFailing = (mustHave: string): boolean => failing.some(({ serves }) => serves.includes(mustHave));
  build.tasks = build.tasks.filter(({ id }) => !withId(plan.tasks, id)?.serves.some(isFailing));
  const ids = build.tasks.map(({ id }) => id);
  // A defect or a warning does not go away because the run that found it has ended.
  build.ledger = earlier.ledger;
  build.warnings = earlier.warnings.filter(({ step }) => ids.some((id) => workedOn(step, id)));
  yield* recordProgress('lock/taken-over', build);
  if (ids.length > 0) yield* note('lock/built', `Built by an earlier run, and not handed out again: ${listed(ids)}.`);
}

/** A rework is on all the tasks. */
const workedOn = (step: string, task: string): boolean =>
  step.startsWith('rework-') || step.replace(/-again$/, '').endsWith(`/${task}`);

async function earlierProgress(
  { project, run: ours }: ActionContext,
  { file, edits }: Build,
): Promise<Progress | null> {
  for (const [run, { results }] of buildsOf(file, ({ id }) => id !== ours)) {
    const progress = [...results.values()].findLast(({ step }) => step.endsWith('/progress'))?.value as
      | Progress
      | undefined;
    if (!progress) continue;
    if (progress.planned !== (file.plan.head.run ?? null)) return null;
    const stillThere = new Set(await pathsBetween(project, progress.unbuilt, edits.tree).catch(() => []));
    const left = (paths: string[] = []): string[] => paths.filter((path) => stillThere.has(path));
    return {
      ...progress,
      changed: left(progress.changed),
      files: Object.fromEntries(Object.entries(progress.files).map(([task, paths]) => [task, left(paths)])),
      tasks: progress.tasks
        .filter(({ id }) => left(progress.files[id]).length > 0)
        .map((task) => ({ run: run.id, ...task })),
    };
  }
  return null;
}

/** Holds what is built against the plan as it now is. Tasks that ask for more are built again, and the rest stay. */
export function* keepWhatStands(name: string, build: Build): Flow<void> {
  const { plan } = build.file;
  build.tasks = build.tasks.filter(({ id, status, asked }) => {
    const task = withId(plan.tasks, id);
    return status === 'built' && task && askedOf(plan, task).every((words) => asked.includes(words));
  });

  const allowed = planAllows(plan);
  const written = Object.entries(build.files);
  const stays = (task: string, path: string): boolean => Boolean(withId(plan.tasks, task)) && allowed(path);
  const dropped = written
    .map(([task, paths]) => ({ task, files: paths.filter((path) => !stays(task, path)) }))
    .filter(({ files }) => files.length > 0);
  const staying = written.map(([task, paths]) => [task, paths.filter((path) => stays(task, path))]);
  build.files = Object.fromEntries(staying);
  if (dropped.length > 0) yield* offerRemoval(`${name}/dropped`, build, dropped);
  yield* recordProgress(name, build);
}

function* offerRemoval(name: string, build: Build, dropped: Build['removals']): Flow<void> {
  const answer = yield* question(name, {
    text: [
      'This was built, and the plan no longer asks for it:',
      ...dropped.map(({ task, files }) => `${task}: ${files.join(', ')}`),
    ].join('\n  '),
    choices: { remove: 'Take it out, and save a copy', keep: 'Leave it where it is' },
    fallback: 'keep',
  });
  const isShared = (path: string): boolean => Object.values(build.files).flat().includes(path);
  const paths = distinct(dropped.flatMap(({ files }) => files));
  const alone = paths.filter((path) => !isShared(path));
  const outside = alone.filter((path) => !planAllows(build.file.plan)(path));
  if (answer !== 'remove') return void build.strays.push(...outside.map((path) => ({ path, fate: 'left' as const })));

  yield* look(`${name}/answered`, build);
  if (alone.length > 0) yield* revert(name, build, build.edits.unbuilt, alone);
  build.strays.push(...alone.map((path) => ({ path, fate: 'reverted' as const })));
  build.removals.push(
    ...dropped.flatMap(({ task, files }) => (files.some(isShared) ? { task, files: files.filter(isShared) } : [])),
  );
}
