// Beside each folder lies our own copy of its index, out of the seats' way. It exists only while the folder is complete.
import { existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { removeFolder } from './disk.ts';
import type { History } from './history.ts';
import { layOutRepository } from './layout.ts';
import { copyIndex, ownRepository, type Repository } from './repository.ts';

/** Files are written byte for byte as the tree has them, since citations are checked against the tree. */
const NO_CONVERSION = '* -text -filter -ident -working-tree-encoding\n';

const savedIndex = (folder: string): string => `${folder}.index`;

export const isComplete = (folder: string): boolean =>
  existsSync(savedIndex(folder)) && existsSync(join(folder, '.git', 'index'));

/** Makes the folder show a tree. Only files that differ are written, whether the tree changed them or a seat did. */
export async function fillFolder(store: Repository, folder: string, tree: string, history: History): Promise<void> {
  const gitFolder = join(folder, '.git');
  const index = join(gitFolder, 'index');
  const reusable = existsSync(savedIndex(folder));
  if (!reusable) discardFolder(folder);
  removeFolder(gitFolder);
  layOutRepository(gitFolder, {
    borrowsFrom: store.gitFolder,
    config: { 'core.hooksPath': '/dev/null', 'core.fsmonitor': 'false', 'gc.auto': '0' },
    files: {
      ...history.files,
      HEAD: `${history.head ?? 'ref: refs/heads/unborn'}\n`,
      'info/attributes': NO_CONVERSION,
    },
  });

  const checkout = ownRepository(folder);
  if (reusable) {
    renameSync(savedIndex(folder), index);
    await checkout.text(['clean', '-ffdxq']);
  }
  await checkout.text(['read-tree', '--reset', '-u', tree]);
  copyIndex(index, `${savedIndex(folder)}.new`);
  renameSync(`${savedIndex(folder)}.new`, savedIndex(folder));
}

/** Says that the folder no longer shows what its lease names, but leaves its files to be updated. */
export const markOutdated = (folder: string): void => rmSync(join(folder, '.git', 'index'), { force: true });

export function discardFolder(folder: string): void {
  rmSync(savedIndex(folder), { force: true });
  removeFolder(folder);
}
