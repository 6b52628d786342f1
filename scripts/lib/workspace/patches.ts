// Patches that git is to apply. A diff for reading would lose whatever is not UTF-8 text.
import { writeText } from '../base/files.ts';
import type { Project } from '../base/places.mjs';
import { openStore, withScratch } from './repository.ts';
import { diffTrees } from './trees.ts';

/** Writes what `git apply` needs to get from one tree to the other. */
export async function writePatch(project: Project, fromTree: string, toTree: string, file: string): Promise<void> {
  writeText(file, await openStore(project).bytes(['diff-tree', '-r', '--binary', fromTree, toTree]), { durable: true });
}

/** The same for a patch that is read too: it shows renames, and git has often made it already. */
export async function writeReadablePatch(
  project: Project,
  fromTree: string,
  toTree: string,
  file: string,
): Promise<void> {
  const diff = await diffTrees(project, fromTree, toTree);
  if (/^Binary files |\uFFFD/m.test(diff)) await writePatch(project, fromTree, toTree, file);
  else writeText(file, diff, { durable: true });
}

/** The tree with the patch, less the files that have it already. If any other part does not apply, the tree as it is. */
export function patchedTree(project: Project, tree: string, patch: string): Promise<string> {
  const store = openStore(project);
  return withScratch(store, async (index) => {
    const draft = store.with({ GIT_INDEX_FILE: index });
    const applies = async (part: string, ...flags: string[]): Promise<boolean> =>
      (await draft.attempt(['apply', '--cached', ...flags], part)).code === 0;
    await draft.text(['read-tree', tree]);
    for (const part of `${patch.replace(/\n$/, '')}\n`.split(/^(?=diff --git )/m)) {
      if (!(await applies(part, '--reverse', '--check')) && !(await applies(part))) return tree;
    }
    return draft.text(['write-tree']);
  });
}
