// A run's checks hand their worktrees on, so that the next one writes only the files that differ.
import { randomUUID } from 'node:crypto';
import { mkdirSync, renameSync, utimesSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { listPaths } from '../base/files.ts';
import type { Project } from '../base/places.mjs';
import { entryAt, removeFolder } from './disk.ts';
import { markIncomplete, worktreePath } from './worktree-record.ts';

const SPARE = '.spare-';
const WASTE = '.waste-';
const INDEX_FILE = /^(?:index|sharedindex\..*)$/;

/**
 * Only for a worktree in which nothing has run since git filled it. Git otherwise reads again each file that was
 * written within the same second as its index, which takes nearly as long as the checkout did.
 */
export function vouchForFiles(folder: string): void {
  const [index, later] = [join(folder, '.git', 'index'), Date.now() / 1000 + 1];
  if (entryAt(index)?.isFile()) utimesSync(index, later, later);
}

/** Keeps a check's worktree for the next check of a run. Of its repository only the index stays. */
export function keepAsSpare(project: Project, holder: string, folder: string): void {
  const gitFolder = join(folder, '.git');
  // Git would not clean a submodule's folder.
  if (!entryAt(gitFolder)?.isDirectory() || entryAt(join(folder, '.gitmodules'))) return;
  for (const path of listPaths(gitFolder)) if (!INDEX_FILE.test(basename(path))) removeFolder(path);
  moveTo(project, holder, folder, SPARE);
}

/** Leaves a check's worktree, as it is, to be removed together with the run's own. */
export function keepAsWaste(project: Project, holder: string, folder: string): void {
  markIncomplete(folder);
  moveTo(project, holder, folder, WASTE);
}

/** Whether it is a check's, and so holds nobody's work. */
export const isSpare = (folder: string): boolean => [SPARE, WASTE].some((kind) => basename(folder).startsWith(kind));

export function takeSpare(project: Project, holder: string, folder: string): boolean {
  const spare = listPaths(worktreePath(project, holder)).find((each) => basename(each).startsWith(SPARE));
  if (!spare) return false;
  mkdirSync(dirname(folder), { recursive: true });
  renameSync(spare, folder);
  return true;
}

function moveTo(project: Project, holder: string, folder: string, kind: string): void {
  mkdirSync(worktreePath(project, holder), { recursive: true });
  renameSync(folder, worktreePath(project, holder, kind + randomUUID()));
}
