import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { writeText } from '../base/files.ts';
import { parseDifferences } from './entries.ts';
import type { Repository } from './repository.ts';

/**
 * Copies a tree's objects from the repository that has them into the store, bar those of `safeTree`. Otherwise a run
 * would lose a staged file to `git gc`, a submodule to `git submodule deinit`, and an agent's commit with its worktree.
 */
export async function keepTree(store: Repository, source: Repository, tree: string, safeTree?: string): Promise<void> {
  const receipt = join(store.gitFolder, 'kept', `${tree}-${safeTree ?? 'whole'}`);
  if (tree === safeTree || existsSync(receipt)) return;
  const isOurs = (id: string): boolean => existsSync(join(store.gitFolder, 'objects', id.slice(0, 2), id.slice(2)));
  const borrowed = (await objectsOf(source, tree, safeTree)).filter((id) => !isOurs(id));
  if (borrowed.length === 0) return;
  const pack = join(store.gitFolder, 'objects', 'pack', 'pack');
  await source.text(['pack-objects', '-q', '--window=0', '--compression=1', pack], `${borrowed.join('\n')}\n`);
  writeText(receipt, '');
}

async function objectsOf(source: Repository, tree: string, safeTree: string | undefined): Promise<string[]> {
  if (!safeTree)
    return (await source.text(['rev-list', '--objects', '--no-object-names', '--missing=allow-any', tree])).split('\n');
  const differences = parseDifferences(await source.text(['diff-tree', '-r', '-t', '-z', safeTree, tree]));
  return [tree, ...differences.flatMap(({ after }) => after?.id ?? [])];
}
