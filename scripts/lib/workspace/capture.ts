// Turns a working tree into a git tree, through a copy of its index so that unchanged files are never read.

import { join, relative, sep } from 'node:path';
import { isInside } from '../base/files.ts';
import { distinct } from '../base/lists.ts';
import { cacheFolder, stateFolder } from '../base/places.mjs';
import { entryAt } from './disk.ts';
import { editTree, MODE, nulSeparated, records } from './entries.ts';
import { filteredFiles, hasLooseAttributes } from './filters.ts';
import type { GitSettings } from './git.ts';
import { gitFolders } from './layout.ts';
import { isHome, LEFT_OUT, refuseCrowdedFolder, refuseHeavyFiles } from './plain-folder.ts';
import { copyIndex, openCheckout, type Repository, withScratch } from './repository.ts';
import { copyIntoStore } from './store-objects.ts';

// File names need not be UTF-8. Here they are held one byte a character, and go back to git unchanged.
const asBytes = (items: readonly string[]): Buffer => Buffer.from(nulSeparated(items), 'latin1');
const asName = (raw: string): string => Buffer.from(raw, 'latin1').toString();

/** Index entries that git would not compare with the disk, or that do not belong in our trees. */
const SPECIAL_ENTRY = /\0(?:[a-zS] |. 160000|[^\t\0]*\t(?:[^\0]*\/)?\.conclave\/)[^\0]*/g;

/** Says which tree's objects need no copy in the store, given the repository that is being captured. */
type HeldTree = (checkout: Repository) => Promise<string | undefined>;

export async function captureFolder(store: Repository, folder: string, heldTree: HeldTree): Promise<string> {
  const inGit = gitFolders(folder) !== undefined;
  const plain = !inGit || isHome(folder);
  if (plain) refuseCrowdedFolder(folder);
  const checkout = openCheckout(store, folder);
  const [{ tree, nested }, safe] = await Promise.all([
    withScratch(store, (index) => stageEverything(checkout, index, plain)),
    inGit ? heldTree(checkout) : undefined,
  ]);
  if (inGit) await copyIntoStore(store, checkout, tree, safe);

  const grafts = new Map<string, string>();
  for (const path of nested.filter((each) => isOtherRepository(folder, each))) {
    grafts.set(path, await captureFolder(store, join(folder, path), copiedHead(store)));
  }
  return editTree(store, tree, new Map(), grafts);
}

export async function headTree(checkout: Repository): Promise<string | undefined> {
  return (await checkout.attempt(['rev-parse', '-q', '--verify', 'HEAD^{tree}'])).stdout.trim() || undefined;
}

/** The store does not borrow from a nested repository, so it copies that one's HEAD, once. */
const copiedHead =
  (store: Repository): HeldTree =>
  async (checkout) => {
    const tree = await headTree(checkout);
    if (tree) await copyIntoStore(store, checkout, tree);
    return tree;
  };

/** The checkout's own files as a tree, and the paths of the repositories that lie in it. */
async function stageEverything(
  checkout: Repository,
  index: string,
  plain: boolean,
): Promise<{ tree: string; nested: string[] }> {
  copyIndex(join(checkout.gitFolder, 'index'), index);
  const draft = checkout.with({ GIT_INDEX_FILE: index });
  const [submodules, untracked] = await Promise.all([stageTracked(draft), listUntracked(checkout, plain)]);
  const files = untracked.filter((path) => !path.endsWith('/'));
  const repositories = untracked.filter((path) => path.endsWith('/')).map((path) => path.slice(0, -1));
  if (plain) refuseHeavyFiles(draft.folder, files.map(asName));
  if (files.length > 0)
    await draft.text(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], asBytes(files));
  const nested = distinct([...submodules, ...repositories]).map(asName);
  return { tree: await draft.text(['write-tree', '--missing-ok']), nested };
}

/** Reads the checkout's own index, since the copy is changing meanwhile. */
async function listUntracked(checkout: Repository, plain: boolean): Promise<string[]> {
  const { folder } = checkout;
  const ours = [cacheFolder(), stateFolder()]
    .filter((each) => isInside(folder, each))
    .map((each) => `/${relative(folder, each).replaceAll(sep, '/')}`);
  const patterns = ['.conclave', ...ours, ...(plain ? LEFT_OUT : []), ...(isHome(folder) ? ['/.*'] : [])];
  const excludes = patterns.map((pattern) => `--exclude=${pattern}`);
  const output = await checkout.bytes(['ls-files', '-z', '--others', '--exclude-standard', ...excludes]);
  return records(output.toString('latin1'));
}

/** Brings the tracked files up to date, and returns the submodules' paths. */
async function stageTracked(draft: Repository): Promise<string[]> {
  const [listing, settings] = await Promise.all([draft.bytes(['ls-files', '-z', '-s', '-v']), draft.settings()]);
  if (listing.length === 0) return [];
  // LFS is often set up for the whole machine, and asking for every file's attributes is slow.
  const filtered =
    listing.includes('.gitattributes\0') || (await hasLooseAttributes(draft)) ? await filteredFiles(draft) : [];
  const special = (`\0${listing.toString('latin1')}`.match(SPECIAL_ENTRY) ?? []).map(parseEntry);
  const corrections = [
    ...special.flatMap((entry) => correction(draft.folder, settings, entry)),
    ...filtered.map(({ path, mode, id }) => `${mode} ${id}\t${Buffer.from(path).toString('latin1')}`),
  ];
  if (corrections.length > 0) await draft.text(['update-index', '-z', '--index-info'], asBytes(corrections));
  await draft.text(['add', '--update']);
  return special.filter(({ mode }) => mode === MODE.submodule).map(({ path }) => path);
}

interface IndexEntry {
  flag: string;
  mode: string;
  id: string;
  path: string;
}

function parseEntry(record: string): IndexEntry {
  const tab = record.indexOf('\t');
  const [flag = '', mode = '', id = ''] = record.slice(1, tab).split(' ');
  return { flag, mode, id, path: record.slice(tab + 1) };
}

/** An entry that is entered anew loses its flags and times, so that git looks at the file. Mode 0 removes it. */
function correction(folder: string, settings: GitSettings, { flag, mode, id, path }: IndexEntry): string[] {
  if (mode === MODE.submodule || /(^|\/)\.conclave\//.test(path)) return [`0 ${id}\t${path}`];
  const outsideSparseCheckout = flag.toUpperCase() === 'S' && !entryAt(join(folder, asName(path)));
  return outsideSparseCheckout && !isPartialClone(settings) ? [] : [`${mode} ${id}\t${path}`];
}

const isPartialClone = (settings: GitSettings): boolean =>
  Object.keys(settings).some((key) => key.endsWith('.promisor') || key === 'extensions.partialclone');

/** Not an empty submodule, nor a linked worktree of this very repository, which would show every file twice. */
function isOtherRepository(folder: string, path: string): boolean {
  const inner = entryAt(join(folder, path))?.isDirectory() ? gitFolders(join(folder, path)) : undefined;
  return inner !== undefined && inner.common !== gitFolders(folder)?.common;
}
