// Takes an agent's edit out of the user's tree. Code cannot tell it from one that the user made at the same time, so
// whatever goes is backed up.

import { someOf } from '../report/gist.ts';
import { type ActionContext, action, type Flow, note } from '../run/flow.ts';
import { type Backup, backupText } from '../workspace/backup.ts';
import { mergeIntoWorkingTree } from '../workspace/merge.ts';
import { overlayTree } from '../workspace/trees.ts';
import type { Change } from './edit.ts';
import { isAmong } from './worktree.ts';

/** Makes the change from one tree to another in the user's tree. Later edits stay, and a clash changes nothing. */
export async function replaceInPlace(
  { project, key }: ActionContext,
  from: string,
  to: string,
): Promise<{ done: boolean; backup: Backup | null }> {
  const merge = await mergeIntoWorkingTree(project, { base: from, changed: to }, key);
  return { done: merge.merged, backup: merge.merged ? merge.backup : null };
}

/** Undoes a change in the files that its author named, and says whether it could. */
export function* rollBack(name: string, { before, after, touched }: Change, named: string[] = []): Flow<boolean> {
  const own = touched.filter((path) => isAmong(named, path));
  const others = touched.filter((path) => !own.includes(path));
  if (own.length === 0) return false;
  const { done, backup } = yield* action(name, async (context) =>
    replaceInPlace(context, after, await overlayTree(context.project, after, before, own)),
  );
  const lines = [
    done
      ? `Rolled back the last fix in ${someOf(own)}.`
      : `The last fix is not rolled back, since its lines in ${someOf(own)} have been edited again.`,
    backup && backupText(backup),
    others.length > 0 && `Left alone, since the fixer did not name them: ${someOf(others)}.`,
  ];
  yield* note(`${name}/notice`, lines.filter(Boolean).join(' '));
  return done;
}
