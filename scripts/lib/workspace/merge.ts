// The only functions that write to the user's files. Their index, stash and refs stay as they are.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { noResult } from '../base/errors.ts';
import { writeText } from '../base/files.ts';
import type { Project } from '../base/places.mjs';
import { listed } from '../base/text.ts';
import type { Backup } from './backup.ts';
import { changeFiles } from './change-files.ts';
import {
  compareTrees,
  type Difference,
  editTree,
  listEntries,
  MODE,
  nulSeparated,
  readBlobs,
  records,
  sameEntry,
  storeContents,
  type TreeEntry,
} from './entries.ts';
import { under } from './paths.ts';
import { openCheckout, openStore, type Repository, withScratch } from './repository.ts';
import { captureTree, listFiles, readFiles } from './trees.ts';

export type Merge =
  { merged: true; paths: string[]; skipped: string[]; backup: Backup | null } | { merged: false; conflicts: string[] };

/**
 * Merges the change from `base` to `changed` into the working tree as it is now: all of it, or nothing. `name` is that
 * of the backup of the uncommitted work that it alters, and begins with the run's id, as an action's key does.
 */
export async function mergeIntoWorkingTree(
  project: Project,
  { base, changed }: { base: string; changed: string },
  name: string,
): Promise<Merge> {
  const store = openStore(project);
  const [current, differences] = await Promise.all([captureTree(project), compareTrees(store, base, changed)]);
  const { changes, conflicts } = await mergeDifferences(store, current, differences);
  if (conflicts.length > 0) return { merged: false, conflicts };
  const written = await changeFiles(project, current, changes, name);
  if ('blocked' in written) return { merged: false, conflicts: written.blocked };
  const paths = differences.map(({ path }) => path).filter((path) => !written.skipped.includes(path));
  return { merged: true, paths, ...written };
}

/** What must change in a tree for it to take in these differences, and the paths at which it cannot. */
export async function mergeDifferences(
  store: Repository,
  tree: string,
  differences: readonly Difference[],
): Promise<{ changes: Difference[]; conflicts: string[] }> {
  const entries = await listEntries(store, tree);
  const changes: Difference[] = [];
  const conflicts: string[] = [];
  for (const difference of differences) {
    const { path } = difference;
    const ours = entries.get(path);
    const after = await mergeEntry(store, ours, difference);
    if (after === 'conflict') conflicts.push(path);
    else if (!sameEntry(ours, after)) changes.push({ path, before: ours, after });
  }
  return { changes, conflicts };
}

/**
 * Puts these files or folders back as they are in the tree, and gives the backup of what was there. What the tree lacks
 * is deleted, unless git ignores it.
 */
export async function restorePaths(
  project: Project,
  tree: string,
  paths: readonly string[],
  name: string,
): Promise<Backup | null> {
  if (paths.length === 0) return null;
  const current = await captureTree(project);
  const changes = (await compareTrees(openStore(project), current, tree)).filter(under(paths));
  const ignored = await ignoredAfter(project, current, changes);
  const written = await changeFiles(
    project,
    current,
    changes.filter(({ path }) => !ignored.has(path)),
    name,
  );
  if ('backup' in written) return written.backup;
  throw noResult(
    `Could not put back ${listed(written.blocked)} without losing what is there now.`,
    'Move that aside, then try again.',
  );
}

/**
 * The files that these changes would delete, but that git ignores once they are made. An edited .gitignore can make the
 * user's own files look new, so the rules are laid out as they will be.
 */
async function ignoredAfter(project: Project, current: string, changes: readonly Difference[]): Promise<Set<string>> {
  const isRules = (path: string): boolean => posix.basename(path) === '.gitignore';
  const leaving = changes.filter(({ path, after }) => !after && !isRules(path)).map(({ path }) => `./${path}`);
  if (leaving.length === 0) return new Set();
  const store = openStore(project);
  const tree = await editTree(store, current, new Map(changes.map(({ path, after }) => [path, after])));
  const rules = await readFiles(project, tree, (await listFiles(project, tree)).filter(isRules));
  const checkout = openCheckout(store, project.root);
  return withScratch(store, async (folder) => {
    mkdirSync(folder);
    for (const [path, content] of rules) writeText(join(folder, path), content);
    const { stdout } = await checkout
      .with({ GIT_WORK_TREE: folder })
      .attempt(['check-ignore', '--no-index', '-z', '--stdin'], nulSeparated(leaving));
    return new Set(records(stdout).map((path) => path.slice('./'.length)));
  });
}

async function mergeEntry(
  store: Repository,
  ours: TreeEntry | undefined,
  { before: base, after: theirs }: Difference,
): Promise<TreeEntry | undefined | 'conflict'> {
  if (sameEntry(ours, base) || sameEntry(ours, theirs)) return theirs;
  if (
    !base ||
    !ours ||
    !theirs ||
    [base, ours, theirs].some(({ mode }) => mode === MODE.symlink || mode === MODE.submodule)
  )
    return 'conflict';
  const id = await mergeContents(store, ours.id, base.id, theirs.id);
  return id ? { id, mode: ours.mode === base.mode ? theirs.mode : ours.mode } : 'conflict';
}

/** The merged blob's id; undefined where the edits clash, or both sides changed a binary file. */
async function mergeContents(
  store: Repository,
  ours: string,
  base: string,
  theirs: string,
): Promise<string | undefined> {
  if (ours === base || ours === theirs) return theirs;
  if (theirs === base) return ours;
  const blobs = await readBlobs(store, [ours, base, theirs]);
  return withScratch(store, async (folder) => {
    mkdirSync(folder);
    for (const [id, content] of blobs) writeFileSync(join(folder, id), content);
    const exit = await store.attempt(['merge-file', '-p', '-q', ...[ours, base, theirs].map((id) => join(folder, id))]);
    return exit.code === 0 ? (await storeContents(store, [exit.stdoutBytes]))[0] : undefined;
  });
}
