// A sparse partial clone has never fetched the files outside its checkout. Our trees hold them, so that they compare
// rightly with commits, and only what is written to a folder goes without them.
import type { Project } from '../base/places.mjs';
import { listEntries, MODE, presentObjects, records, type TreeEntry } from './entries.ts';
import { isPartialClone } from './layout.ts';
import { ancestors } from './paths.ts';
import { openCheckout, openStore } from './repository.ts';

/** The tree's files outside the user's sparse checkout whose contents are not to be had. Other clones cost no git call. */
export async function unfetchedFiles(project: Project, tree: string): Promise<Map<string, TreeEntry>> {
  if (!isPartialClone(project.root)) return new Map();
  const store = openStore(project);
  const index = records(await openCheckout(store, project.root).text(['ls-files', '-z', '-s', '-t'])).map((record) => ({
    hidden: record.startsWith('S'),
    id: record.split(' ')[2],
    path: record.slice(record.indexOf('\t') + 1),
  }));
  const hidden = new Map(index.filter((entry) => entry.hidden).map(({ path, id }) => [path, id]));
  if (hidden.size === 0) return new Map();

  const shownFolders = new Set(index.flatMap((entry) => (entry.hidden ? [] : ancestors(entry.path))));
  const hiddenFolders = new Set([...hidden.keys()].flatMap(ancestors).filter((folder) => !shownFolders.has(folder)));
  const outside = [...(await listEntries(store, tree))].filter(
    ([path, { mode }]) =>
      mode !== MODE.submodule && (hidden.has(path) || ancestors(path).some((folder) => hiddenFolders.has(folder))),
  );
  // Git is slow to say that it lacks an object, so it is asked only about what differs from the index, as a fix does.
  const changed = outside.filter(([path, { id }]) => hidden.get(path) !== id).map(([, { id }]) => id);
  const present = new Set(await presentObjects(store, changed));
  return new Map(outside.filter(([, { id }]) => !present.has(id)));
}
