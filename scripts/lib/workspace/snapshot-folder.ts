// Beside each folder lies our own copy of its index, out of the seats' way. It exists only while the folder is complete.

import { existsSync, renameSync, rmSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { writeText } from '../base/files.ts';
import { readOptional } from '../base/optional-file.mjs';
import { removeFolder } from './disk.ts';
import { nulSeparated, records } from './entries.ts';
import { layOutRepository } from './layout.ts';
import { ancestors } from './paths.ts';
import { copyIndex, ownRepository, type Repository } from './repository.ts';
import type { Refs } from './revisions.ts';

/** Files are written byte for byte as the tree has them, since citations are checked against the tree. */
const NO_CONVERSION = '* -text -filter -ident -working-tree-encoding\n';

const MAX_NAMED_PATHS = 100;

const savedIndex = (folder: string): string => `${folder}.index`;

/** Names the tree that the saved index holds, and is absent while that changes. */
const treeNote = (folder: string): string => `${folder}.tree`;
const staleRepository = (folder: string): string => `${folder}.stale`;

export const isComplete = (folder: string): boolean =>
  existsSync(savedIndex(folder)) && existsSync(join(folder, '.git', 'index'));

/** Makes the folder show a tree. Only files that differ are written, whether the tree changed them or a seat did. */
export async function fillFolder(store: Repository, folder: string, tree: string, refs: Refs): Promise<void> {
  const checkout = ownRepository(folder);
  const index = join(checkout.gitFolder, 'index');
  const layOut = (): void =>
    layOutRepository(checkout.gitFolder, {
      borrowsFrom: store.gitFolder,
      config: { 'core.hooksPath': '/dev/null', 'core.fsmonitor': '', 'gc.auto': '0' },
      files: {
        ...refs.files,
        HEAD: `${refs.head ?? 'ref: refs/heads/unborn'}\n`,
        'info/attributes': NO_CONVERSION,
      },
    });

  const sameTree = readOptional(treeNote(folder)) === tree;
  if (!sameTree) rmSync(treeNote(folder), { force: true });
  try {
    // A seat may have changed the old repository. Removing it is slow, and need not hold up the rest.
    removeFolder(staleRepository(folder));
    renameSync(checkout.gitFolder, staleRepository(folder));
    rm(staleRepository(folder), { recursive: true }).catch(() => {});
    layOut();
    renameSync(savedIndex(folder), index);
    await update(checkout, tree, sameTree);
  } catch {
    // The folder is new or half made, or the tree that it showed has been pruned.
    discardFolder(folder);
    layOut();
    await checkout.text(['read-tree', '--reset', '-u', tree]);
  }
  copyIndex(index, `${savedIndex(folder)}.new`);
  renameSync(`${savedIndex(folder)}.new`, savedIndex(folder));
  if (!existsSync(treeNote(folder))) writeText(treeNote(folder), tree);
}

/** Says that the folder no longer shows what its lease names, but leaves its files to be updated. */
export const markOutdated = (folder: string): void => rmSync(join(folder, '.git', 'index'), { force: true });

export function discardFolder(folder: string): void {
  for (const path of [savedIndex(folder), treeNote(folder), staleRepository(folder), folder]) removeFolder(path);
}

async function update(checkout: Repository, tree: string, sameTree: boolean): Promise<void> {
  const [changed, tampered] = await Promise.all([
    sameTree ? [] : checkout.text(['diff-index', '--cached', '--name-only', '-z', tree]).then(records),
    checkout.text(['diff-files', '--name-only', '-z']),
    checkout.text(['clean', '-ffdxq']),
  ]);
  if (tampered || !areQuickToName(changed)) await checkout.text(['read-tree', '--reset', '-u', tree]);
  else if (changed.length > 0) {
    const pathspecs = nulSeparated(changed.map((path) => `:(literal)${path}`));
    await checkout.text(
      ['restore', '-SW', `--source=${tree}`, '--pathspec-from-file=-', '--pathspec-file-nul'],
      pathspecs,
    );
  }
}

/** Git matches each name against every file, and cannot swap a file and a folder by name. */
const areQuickToName = (paths: readonly string[]): boolean =>
  paths.length <= MAX_NAMED_PATHS && !paths.flatMap(ancestors).some((folder) => paths.includes(folder));
