// Where roles work when they must not touch the user's tree, and the check that they did not.

import { allOf } from '../base/all-of.ts';
import type { Project } from '../base/places.mjs';
import { carryOnce } from '../proof/dependencies/receipt.ts';
import { viewOf } from '../proof/dependencies/view.ts';
import { discardSpares, withSides } from '../proof/sides/with-sides.ts';
import { someOf } from '../report/gist.ts';
import { action, type Flow, note } from '../run/flow.ts';
import { isUntouched } from '../workspace/touched.ts';
import { captureTree, changedPaths } from '../workspace/trees.ts';
import { createWorktree, removeWorktrees, resetWorktree } from '../workspace/worktrees.ts';
import { jobFor, type Settings } from './commands.ts';

/** The folder of the run's worktree of this name, set to this tree. `link` is for one that only sandboxed seats use. */
export const openWorktree = (step: string, name: string, tree: string, { link = false } = {}): Flow<string> =>
  action(step, async ({ project, run }) => {
    const view = viewOf(project, run);
    const [worktree, listed] = await allOf([
      createWorktree(project, { holder: run, name, tree, inherited: view.inherited() }),
      view.ignored(),
    ]);
    if (!(await carryOnce(project, worktree.folder, listed, link))) await resetWorktree(project, worktree, tree);
    return worktree.folder;
  });

/** Checks the tree out ahead, for both sides of the run's next check. */
export const makeSpares = (step: string, settings: Settings, tree: string): Flow<void> =>
  action(step, (context) =>
    withSides(context.project, jobFor(context, settings), async (side) => {
      await allOf([side('base').fillAhead(tree), side('fix').fillAhead(tree)]);
    }),
  );

export const closeWorktrees = (step: string): Flow<void> =>
  action(step, async ({ project, run }) => {
    await allOf([discardSpares(project, run), removeWorktrees(project, run)]);
  });

export const pathsBetween = async (project: Project, from: string, to: string): Promise<string[]> =>
  (await changedPaths(project, from, to)).map(({ path }) => path);

/** For a command's output in a brief, where a full path into the user's tree would lead an agent out of its worktree. */
export const withoutRoot = (root: string, output: string): string =>
  output.replaceAll(`file://${root}/`, '').replaceAll(`${root}/`, '');

/** Whether a model's list of files holds this path, written from the root or in full. */
export const isAmong = (files: readonly string[], path: string): boolean =>
  files.some((file) => {
    const even = file.trim().replaceAll('\\', '/').replace(/^\.\//, '');
    return even === path || (/^(?:\/|\w:)/.test(even) && even.endsWith(`/${path}`));
  });

/**
 * The user's files that differ from this tree; those not yet `known` are reported. Nothing is undone, since the edits
 * may be the user's own.
 */
export function* strayEdits(step: string, since: string, known: readonly string[] = []): Flow<string[]> {
  const paths = yield* action(step, async ({ project, began }) =>
    (await isUntouched(project, since, began)) ? [] : pathsBetween(project, since, await captureTree(project)),
  );
  const fresh = paths.filter((path) => !known.includes(path));
  if (fresh.length > 0) yield* note(`${step}/notice`, strayNotice(fresh));
  return paths;
}

export const strayNotice = (paths: string[]): string =>
  `Your own tree changed while the agents were to work elsewhere: ${someOf(paths)}. If that was not you, it is a stray edit. Nothing was undone.`;
