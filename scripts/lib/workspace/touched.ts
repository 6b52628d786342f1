// Whether files may have been written, moved or removed, going by their change times.
import { join } from 'node:path';
import type { Project } from '../base/places.mjs';
import { entryAt } from './disk.ts';
import { ignoredAtStart } from './ignored-files.ts';
import { gitFolders } from './layout.ts';
import { readableEntries } from './plain-folder.ts';
import { openCheckout, openStore } from './repository.ts';
import { listFiles } from './trees.ts';

/** Some file systems keep time in steps of this. */
const COARSEST_CLOCK_MS = 2000;
/** Beyond this, a capture is the quicker way to know, since git looks at several files at once. */
const MOST_FILES = 1000;

/** A date that was set is exact only to a microsecond. */
export const isChanged = (path: string, since: number): boolean => (entryAt(path)?.ctimeMs ?? since) >= since - 0.01;

/** Looks at all under `top` but its repository, and what `passesOver` names. A folder's path ends in a slash. */
export function holdsChange(top: string, since: number, passesOver: (path: string) => boolean): boolean {
  const isIn = (folder: string): boolean =>
    isChanged(`${top}/${folder}`, since) ||
    readableEntries(`${top}/${folder}`).some((entry) => {
      const path = folder + entry.name + (entry.isDirectory() ? '/' : '');
      if ((!folder && entry.name === '.git') || passesOver(path)) return false;
      return entry.isDirectory() ? isIn(path) : isChanged(`${top}/${path}`, since);
    });
  return isIn('');
}

/** Whether the user's tree is surely still this one, which was captured in a run that began at this time. */
export async function isUntouched(project: Project, tree: string, began: number): Promise<boolean> {
  const { root } = project;
  const since = began - COARSEST_CLOCK_MS;
  const [ignored, files] = await Promise.all([
    ignoredAtStart(openCheckout(openStore(project), root)),
    listFiles(project, tree),
  ]);
  if (files.length > MOST_FILES) return false;
  const folders = gitFolders(root);
  // `git add --force` changes nothing but the index. Of our own folder, only tracked files count.
  const others = [
    ...(folders ? [join(folders.own, 'index')] : []),
    ...files.filter((path) => path.startsWith('.conclave/')).map((path) => join(root, path)),
  ];
  const isLeftOut = (path: string): boolean => path === '.conclave/' || ignored.has(path.replace(/\/$/, ''));
  return !others.some((path) => isChanged(path, since)) && !holdsChange(root, since, isLeftOut);
}
