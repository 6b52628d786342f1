// The only steps that take anything out of the user's tree. Code cannot tell a fixer's edit from one that the user made
// at the same time, so whatever goes is first kept in the run's folder.

import { join } from 'node:path';
import { writeText } from '../base/files.ts';
import { someOf } from '../report/gist.ts';
import { type ActionContext, action, type Flow, note } from '../run/flow.ts';
import { mergeIntoWorkingTree } from '../workspace/merge.ts';
import { overlayTree, readFiles } from '../workspace/trees.ts';
import type { Change } from './edit.ts';
import { isAmong, pathsBetween } from './worktree.ts';

interface Replacement {
  done: boolean;
  paths: string[];
  /** The folder that holds those files as they were. */
  kept: string;
}

/** Makes the change from one tree to another in the user's tree. Later edits stay, and a clash changes nothing. */
export async function replaceKeeping(context: ActionContext, from: string, to: string): Promise<Replacement> {
  const { project, folder, key, run } = context;
  const kept = join(folder, 'kept', key.slice(run.length + 1).replaceAll('/', '-'));
  const paths = await pathsBetween(project, from, to);
  for (const [path, content] of await readFiles(project, from, paths)) {
    writeText(join(kept, path), content, { durable: true });
  }
  const { merged } = await mergeIntoWorkingTree(project, { base: from, changed: to });
  return { done: merged, paths, kept };
}

/** Undoes a change in the files that its author named, and says whether it could. */
export function* rollBack(name: string, { before, after, touched }: Change, named: string[] = []): Flow<boolean> {
  const own = touched.filter((path) => isAmong(named, path));
  const others = touched.filter((path) => !own.includes(path));
  if (own.length === 0) return false;
  const { done, kept } = yield* action(name, async (context) =>
    replaceKeeping(context, after, await overlayTree(context.project, after, before, own)),
  );
  const lines = [
    done
      ? `Rolled back the last fix in ${someOf(own)}. The files as they were are kept in ${kept}.`
      : `The last fix is not rolled back, since its lines in ${someOf(own)} have been edited again.`,
    others.length > 0 && `Left alone, since the fixer did not name them: ${someOf(others)}.`,
  ];
  yield* note(`${name}/notice`, lines.filter(Boolean).join(' '));
  return done;
}
