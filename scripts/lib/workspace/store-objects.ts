// What enters the store, and what may leave it. It has no refs, so `git gc` would empty it: what it must keep is
// whatever the kept runs' records name.
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { listFolder, listPaths, writeText } from '../base/files.ts';
import { distinct } from '../base/lists.ts';
import { entryAt, readDiskFile } from './disk.ts';
import { aboutTrees, type Difference, listEntries, MODE, parseDifferences, presentObjects } from './entries.ts';
import { isPartialClone } from './layout.ts';
import type { Repository } from './repository.ts';

const OBJECT_ID = /(?<![\da-f])(?:[\da-f]{64}|[\da-f]{40})(?![\da-f])/g;

/**
 * Copies a tree's objects from the repository that has them into the store, bar those of `heldTree`. Otherwise a run
 * would lose a staged file to `git gc`, a submodule to `git submodule deinit`, and an agent's commit with its worktree.
 */
export async function copyIntoStore(
  store: Repository,
  source: Repository,
  tree: string,
  heldTree?: string,
  differences?: readonly Difference[],
): Promise<void> {
  if (isInStore(store, tree, heldTree)) return;
  const entries = (differences ?? (await differencesFrom(source, heldTree, tree))).flatMap(({ after }) => after ?? []);
  const isOurs = (id: string): boolean => existsSync(join(store.gitFolder, 'objects', id.slice(0, 2), id.slice(2)));
  const ids = [tree, ...entries.filter(({ mode }) => mode !== MODE.submodule).map(({ id }) => id)];
  const borrowed = ids.filter((id) => !isOurs(id));
  if (borrowed.length === 0) return;
  const present = isPartialClone(source.folder) ? await presentObjects(source, borrowed) : borrowed;
  const pack = join(store.gitFolder, 'objects', 'pack', 'pack');
  await source.text(
    ['pack-objects', '-q', '--window=0', '--compression=1', pack],
    present.map((id) => `${id}\n`).join(''),
  );
  writeText(receiptFor(store, tree, heldTree), '');
}

export const isInStore = (store: Repository, tree: string, heldTree?: string): boolean =>
  tree === heldTree || existsSync(receiptFor(store, tree, heldTree));

const receiptFor = (store: Repository, tree: string, heldTree = 'whole'): string =>
  join(store.gitFolder, 'kept', `${tree}-${heldTree}`);

/** Folders included. With no tree to start from, all is new. */
export async function differencesFrom(
  source: Repository,
  from: string | undefined,
  tree: string,
): Promise<Difference[]> {
  if (from) return parseDifferences(await aboutTrees(source, ['diff-tree', '-r', '-t', '-z'], [from, tree]));
  return [...(await listEntries(source, tree, ['-t']))].map(([path, after]) => ({ path, before: undefined, after }));
}

/**
 * The store's files that hold nothing which these records name or reach, and that nobody has written since `before`.
 * Git touches an object whenever it would write it again, so the age protects a run that is just beginning.
 * They come in a safe order of removal: a receipt before what it vouches for, a pack's index before the pack.
 */
export async function unneededFiles(store: Repository, records: readonly string[], before: Date): Promise<string[]> {
  const isOld = (path: string): boolean => (entryAt(path)?.mtimeMs ?? Number.POSITIVE_INFINITY) < before.getTime();
  const within = (...names: string[]): string[] => listPaths(join(store.gitFolder, ...names));
  const needed = await reachableFrom(store, distinct(records.flatMap(idsInFile)));

  const loose = listFolder(join(store.gitFolder, 'objects'))
    .filter((prefix) => /^[\da-f]{2}$/.test(prefix))
    .flatMap((prefix) => within('objects', prefix).filter((path) => !needed.has(prefix + basename(path))))
    .filter(isOld);

  const packs: string[] = [];
  for (const index of within('objects', 'pack').filter((path) => path.endsWith('.idx'))) {
    const [pack, reverseIndex] = [index.replace(/idx$/, 'pack'), index.replace(/idx$/, 'rev')];
    if (!isOld(pack) || (await idsInPack(store, index)).some((id) => needed.has(id))) continue;
    packs.push(...[index, pack, reverseIndex].filter(entryAt));
  }

  const objects = [...packs, ...loose];
  // A receipt is named TREE-HELDTREE, and would keep `copyIntoStore` from copying the objects again.
  const receipts = within('kept').filter((path) => !needed.has(basename(path).split('-')[0] ?? ''));
  return [...(objects.length > 0 ? receipts : []), ...objects, ...within('scratch').filter(isOld)];
}

/** A commit keeps its own tree. Its ancestors are the user's. */
async function reachableFrom(store: Repository, ids: readonly string[]): Promise<Set<string>> {
  const present = await presentObjects(store, ids);
  if (present.length === 0) return new Set();
  const walk = ['rev-list', '--objects', '--no-object-names', '--no-walk', '--missing=allow-any', '--stdin'];
  return new Set((await store.text(walk, `${present.join('\n')}\n`)).split('\n'));
}

/** Anything that looks like an id counts, so a protocol needs no list of the trees that it keeps. */
const idsInFile = (path: string): string[] => readDiskFile(path)?.bytes.toString('latin1').match(OBJECT_ID) ?? [];

async function idsInPack(store: Repository, index: string): Promise<string[]> {
  const format = /-[\da-f]{64}\.idx$/.test(index) ? 'sha256' : 'sha1';
  const listing = await store.text(['show-index', `--object-format=${format}`], readDiskFile(index)?.bytes);
  return listing.match(OBJECT_ID) ?? [];
}
