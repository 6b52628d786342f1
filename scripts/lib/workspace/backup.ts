// Whatever overwrites or removes the user's work saves it here first. A backup is a patch with the whole files beside
// it, so it needs neither Conclave nor its store to be read.
import { existsSync, mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { ensureStore, listPaths, writeText } from '../base/files.ts';
import type { Project } from '../base/places.mjs';
import { listed, shellWord } from '../base/text.ts';
import { filesUnder, readDiskFile, removeFolder } from './disk.ts';
import { compareTrees, type Difference, readBlobs } from './entries.ts';
import { writePatch } from './patches.ts';
import { openStore, type Repository } from './repository.ts';
import { readRefs } from './revisions.ts';

const MAX_NAMED = 5;

export interface Backup {
  /** Holds `restore.patch`, and each file as it was as `files/PATH.orig`. */
  folder: string;
  /** The files that it holds. */
  paths: string[];
  /** The shell command that undoes the change. */
  restore: string;
}

interface Change {
  /** Names the folder. An action gives its `key`, so that a repeat of it finds the first backup. */
  name: string;
  /** The tree that holds what is about to go. */
  before: string;
  /** The tree that will stand in its place. */
  after: string;
}

/** Saves what a change to the user's files takes away. Null if it takes nothing but what their last commit holds. */
export async function backUp(project: Project, { name, before, after }: Change): Promise<Backup | null> {
  const store = openStore(project);
  const first = join(backupsFolder(project), name.replace(/[^\w.-]+/g, '-'));
  const differences = await compareTrees(store, before, after);
  if (await areCommitted(project, store, before, differences)) return isWhole(first) ? backupIn(project, first) : null;

  const files = await contentsBefore(store, differences);
  for (let number = 1; ; number++) {
    const folder = number === 1 ? first : `${first}-${number}`;
    if (!isWhole(folder)) {
      ensureStore(project);
      removeFolder(folder);
      // It may hold an env file that only its owner could read.
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      for (const [path, content] of files) writeText(copyIn(folder, path), content, { durable: true });
      await writePatch(project, after, before, patchIn(folder));
    }
    if (files.every(([path, content]) => readDiskFile(copyIn(folder, path))?.bytes.equals(content)))
      return backupIn(project, folder);
  }
}

/** Those whose names begin so, as a run's begin with its id. */
export const listBackups = (project: Project, prefix = ''): Backup[] =>
  listPaths(backupsFolder(project))
    .filter((folder) => basename(folder).startsWith(prefix) && isWhole(folder))
    .map((folder) => backupIn(project, folder));

/** What to tell the user. */
export function backupText({ paths, restore }: Backup): string {
  const named = paths.length > MAX_NAMED ? [...paths.slice(0, MAX_NAMED), `${paths.length - MAX_NAMED} more`] : paths;
  return `A backup holds ${listed(named) || 'the deletions'}. To restore it: \`${restore}\``;
}

const backupsFolder = (project: Project): string => join(project.store, 'backups');

const patchIn = (folder: string): string => join(folder, 'restore.patch');

/** Under its own name, the copy of a test would be run with the project's tests. */
export const copyIn = (folder: string, path: string): string => join(folder, 'files', `${path}.orig`);

/** The patch is written last. */
const isWhole = (folder: string): boolean => existsSync(patchIn(folder));

/** From a subfolder git would skip the files outside it, and `apply.whitespace` could have it alter the lines. */
const backupIn = ({ root }: Project, folder: string): Backup => ({
  folder,
  paths: existsSync(join(folder, 'files'))
    ? filesUnder(folder, 'files').map((file) => file.slice('files/'.length, -'.orig'.length))
    : [],
  restore: `git -C ${shellWord(root)} apply ${shellWord(patchIn(folder))} --whitespace=nowarn`,
});

async function areCommitted(
  project: Project,
  store: Repository,
  tree: string,
  differences: readonly Difference[],
): Promise<boolean> {
  const { head } = await readRefs(project);
  if (!head) return differences.every(({ before }) => !before);
  const uncommitted = new Set((await compareTrees(store, head, tree)).map(({ path }) => path));
  return !differences.some(({ path }) => uncommitted.has(path));
}

async function contentsBefore(store: Repository, differences: readonly Difference[]): Promise<[string, Buffer][]> {
  const blobs = await readBlobs(
    store,
    differences.flatMap(({ before }) => before?.id ?? []),
  );
  return differences.flatMap(({ path, before }): [string, Buffer][] => {
    const content = before && blobs.get(before.id);
    return content ? [[path, content]] : [];
  });
}
