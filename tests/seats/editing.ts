import { findProject } from '../../scripts/lib/base/places.mjs';
import { carryOnce } from '../../scripts/lib/proof/dependencies/receipt.ts';
import { editBySeat } from '../../scripts/lib/run/worker/edit-by-seat.ts';
import { chooseEditors } from '../../scripts/lib/seats/editors.ts';
import { captureTree, changedPaths } from '../../scripts/lib/workspace/trees.ts';
import { createWorktree } from '../../scripts/lib/workspace/worktrees.ts';
import { enter } from './support.ts';

/** A worktree of the project, with the means to have a seat edit there. */
export async function worktreeOf(box) {
  enter(box);
  const project = findProject(box.root);
  const tree = await captureTree(project);
  const { folder } = await createWorktree(project, { holder: 'run', name: 'fixer', tree });
  await carryOnce(project, folder);
  return {
    folder,
    async edit(key, { call = 'fix#1', edits, ...request } = {}) {
      const { seats, absent } = await chooseEditors({}, [key], { unconfined: edits === 'unconfined' });
      if (seats.length === 0) throw new Error(absent[0].reason);
      const seat = { ...seats[0], ...(edits && { edits }) };
      return editBySeat(project, call, seat, { brief: 'Mend the sum.', folder, timeoutMs: 120_000, ...request });
    },
    changed: async () =>
      (await changedPaths(project, tree, await captureTree(project, folder))).map(({ path }) => path),
  };
}
