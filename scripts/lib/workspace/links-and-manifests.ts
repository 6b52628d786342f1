// Listing a large tree costs as much as the rest of a snapshot, so the last tree's symlinks and manifests are
// kept and brought up to date.

import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import * as z from 'zod';
import { writeJson } from '../base/files.ts';
import { distinct } from '../base/lists.ts';
import { readOptional } from '../base/optional-file.mjs';
import { compareTrees, listEntries, MODE, records, type TreeEntry } from './entries.ts';
import type { Repository } from './repository.ts';

const MANIFEST = /(^|\/)(package\.json|pyproject\.toml|requirements\.txt|setup\.py|composer\.json|Gemfile|go\.mod)$/;
const DEPENDENCY_FOLDERS = ['node_modules', '.venv', 'venv', 'vendor'];

const savedSchema = z.object({
  format: z.literal(1),
  tree: z.string(),
  entries: z.array(z.tuple([z.string(), z.object({ mode: z.string(), id: z.string() })])),
});

type Saved = z.infer<typeof savedSchema>;

/** A tree's symlinks and package manifests. */
export type LinksAndManifests = Map<string, TreeEntry>;

export async function findLinksAndManifests(store: Repository, tree: string): Promise<LinksAndManifests> {
  const file = join(store.gitFolder, 'landmarks.json');
  const saved = readSaved(file);
  if (saved?.tree === tree) return new Map(saved.entries);
  const entries = (saved && (await bringUpToDate(store, saved, tree))) ?? (await listEntries(store, tree));
  const notable = [...entries].filter(([path, { mode }]) => mode === MODE.symlink || MANIFEST.test(path));
  writeJson(file, { format: 1, tree, entries: notable });
  return new Map(notable);
}

/** Those beside a manifest or at the root, unless they are committed and so in the tree already. */
export async function dependencyFolders(
  store: Repository,
  root: string,
  tree: string,
  linksAndManifests: LinksAndManifests,
): Promise<string[]> {
  const manifests = [...linksAndManifests.keys()].filter((path) => MANIFEST.test(path));
  const installed = distinct(['.', ...manifests.map((path) => posix.dirname(path))])
    .flatMap((folder) => DEPENDENCY_FOLDERS.map((name) => posix.join(folder, name)))
    .filter((folder) => existsSync(join(root, folder)));
  if (installed.length === 0) return [];
  const committed = new Set(records(await store.text(['ls-tree', '-r', '-d', '-z', '--name-only', tree])));
  return installed.filter((folder) => !committed.has(folder)).map((folder) => join(root, folder));
}

function readSaved(file: string): Saved | undefined {
  try {
    return savedSchema.parse(JSON.parse(readOptional(file)));
  } catch {
    return undefined;
  }
}

/** Nothing if the saved tree has been pruned. */
async function bringUpToDate(store: Repository, saved: Saved, tree: string): Promise<LinksAndManifests | undefined> {
  const differences = await compareTrees(store, saved.tree, tree).catch(() => undefined);
  if (!differences) return undefined;
  const entries = new Map(saved.entries);
  for (const { path, after } of differences) {
    if (after) entries.set(path, after);
    else entries.delete(path);
  }
  return entries;
}
