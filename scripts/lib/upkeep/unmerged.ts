import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { explainError } from '../base/errors.ts';
import { listPaths } from '../base/files.ts';
import { findProject, type Project } from '../base/places.mjs';
import type { Kept } from '../change/apply.ts';
import { someOf } from '../report/gist.ts';
import type { FinishedRun } from '../run/store/finished-run.ts';
import { compareTrees } from '../workspace/entries.ts';
import { openStore } from '../workspace/repository.ts';
import { captureTree, changedPaths } from '../workspace/trees.ts';
import { startingTree } from '../workspace/worktree-record.ts';
import { uncommitted } from './only-copies.ts';

/** Says what would be lost with a holder's worktrees, if anything. What cannot be compared counts as work. */
export async function unmergedWork(here: Project, holder: string, finished?: FinishedRun): Promise<string | undefined> {
  const folder = join(here.state, 'worktrees', holder);
  const project = finished && existsSync(finished.root) ? findProject(finished.root) : here;
  const byHand = `\nTo give it up, delete ${folder}`;
  try {
    const users = await captureTree(project);
    const merge = mergeOf(finished);
    if (merge && (await missingFrom(project, users, merge)).length > 0) {
      return `Its fix is not in your tree. \`conclave apply ${holder}\` merges it.${byHand}`;
    }
    for (const worktree of listPaths(folder)) {
      const base = startingTree(worktree);
      if (!base) return `A worktree of it cannot be compared with your tree.${byHand}`;
      const changed = await captureTree(project, worktree);
      const edits = await missingFrom(project, users, { base, changed });
      const paths = edits.length > 0 ? edits : await onlyCopies(project, users, changed);
      if (paths.length > 0) return `It holds work that is not in your tree: ${someOf(paths)}.${byHand}`;
    }
    return undefined;
  } catch (error) {
    return `It could not be compared with your tree: ${explainError(error).problem}${byHand}`;
  }
}

/** The paths of a change that the user's tree has otherwise. */
async function missingFrom(
  project: Project,
  users: string,
  { base, changed }: NonNullable<Kept['merge']>,
): Promise<string[]> {
  const store = openStore(project);
  const differing = new Set((await compareTrees(store, users, changed)).map(({ path }) => path));
  return (await compareTrees(store, base, changed)).map(({ path }) => path).filter((path) => differing.has(path));
}

/**
 * The files whose contents neither the user's tree nor their history has. A worktree that was set to an attempted
 * fix holds that work while showing no edit.
 */
async function onlyCopies(project: Project, users: string, tree: string): Promise<string[]> {
  const differences = await compareTrees(openStore(project), users, tree);
  const files = differences.flatMap(({ path, after }) => (after ? { path, id: after.id } : []));
  return uncommitted(project, files);
}

/** For a run whose worktrees are gone. A fix is plainly still wanted while none of its files has been touched. */
export async function unappliedFix(finished: FinishedRun | undefined, state: string): Promise<string | undefined> {
  const merge = finished && mergeOf(finished);
  if (!merge || !existsSync(finished.root)) return undefined;
  const project = findProject(finished.root);
  const changed = await changedPaths(project, merge.base, merge.changed);
  const touched = await missingFrom(project, await captureTree(project), { base: merge.changed, changed: merge.base });
  if (changed.length === 0 || touched.length > 0) return undefined;
  return `Its fix is not in your tree. \`conclave apply ${finished.run}\` merges it.\nTo give it up, delete ${state}`;
}

const mergeOf = (finished?: FinishedRun): Kept['merge'] | undefined =>
  finished?.status === 'done' ? (finished.kept as Partial<Kept> | undefined)?.merge : undefined;
