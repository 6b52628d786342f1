// What the other runs in this checkout have done, as their journals tell it.
import { statSync } from 'node:fs';
import type { Project } from '../../base/places.mjs';
import { pathsBetween } from '../../change/worktree.ts';
import type { ActionContext } from '../../run/flow.ts';
import { hasEnded, readFinishedRun } from '../../run/store/finished-run.ts';
import type { History } from '../../run/store/history.ts';
import { listRuns, type Run } from '../../run/store/runs.ts';
import { historyOf } from '../planning/plan/builds.ts';
import { PLANS_FOLDER, type PlanFile } from '../planning/plan/file.ts';
import { allows } from '../planning/plan/paths.ts';

/** What any run may write. */
export const RUNS_OWN_FOLDERS = [PLANS_FOLDER, '.conclave/blackboard'];

interface OthersWork {
  wrote(path: string): boolean;
  /** Whether one of them had an agent in the working tree, which may have written anywhere. */
  atWork: boolean;
}

export async function otherRunsWork(
  { project, run: ours }: ActionContext,
  { since, tree }: { since: string; tree: string },
): Promise<OthersWork> {
  const others = listRuns(project).filter(({ id }) => id !== ours);
  const isRecent = (run: Run): boolean => statSync(run.journal).mtimeMs >= Date.parse(since);
  const editing = others
    .filter((run) => isRecent(run) || !hasEnded(run))
    .map((run) => ({ run, history: historyOf(run) }))
    .filter(({ run, history }) => history.start.root === project.root && editsInPlace(history, isRecent(run)));
  const planned = editing.flatMap(({ history }) => (history.start.input as { file?: PlanFile }).file?.plan.paths ?? []);
  const applied = await Promise.all(others.map((run) => appliedFiles(project, run, tree)));
  return { wrote: allows([...RUNS_OWN_FOLDERS, ...planned, ...applied.flat()]), atWork: editing.length > 0 };
}

function editsInPlace(history: History, recent: boolean): boolean {
  const steps = recent ? [...history.hostSteps.values()] : history.openHostSteps();
  return (
    (recent && history.start.protocol === 'implement') ||
    steps.some(({ folders }) => folders?.includes(history.start.root))
  );
}

/** The files of a finished run's change that stand in this tree as that run left them, as they do after `apply`. */
async function appliedFiles(project: Project, run: Run, tree: string): Promise<string[]> {
  try {
    const finished = readFinishedRun(run);
    const { merge } = ((finished?.status === 'done' && finished.kept) || {}) as {
      merge?: Record<'base' | 'changed', string>;
    };
    if (!merge) return [];
    const different = await pathsBetween(project, merge.changed, tree);
    return (await pathsBetween(project, merge.base, merge.changed)).filter((path) => !different.includes(path));
  } catch {
    // A run whose record or trees are damaged cannot have been applied, and is no reason to stop this one.
    return [];
  }
}
