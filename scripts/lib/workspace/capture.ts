// Turns a working tree into a git tree, through a copy of its index so that unchanged files are never read.

import { join, relative, sep } from 'node:path';
import { isInside } from '../base/files.ts';
import { distinct } from '../base/lists.ts';
import { cacheFolder, stateFolder } from '../base/places.mjs';
import { entryAt } from './disk.ts';
import { editTree, MODE, nulSeparated, records } from './entries.ts';
import { filteredFiles, hasLooseAttributes } from './filters.ts';
import { ignoredAtStart, keptOutBy } from './ignored-files.ts';
import { gitFolders } from './layout.ts';
import { isHome, LEFT_OUT, refuseCrowdedFolder, refuseHeavyFiles } from './plain-folder.ts';
import { copyIndex, openCheckout, type Repository, withScratch } from './repository.ts';
import { isSecretFile, noteLeftOut } from './secret-files.ts';
import { copyIntoStore, differencesFrom, isInStore } from './store-objects.ts';

// File names need not be UTF-8. Here they are held one byte a character, and go back to git unchanged.
const asBytes = (items: readonly string[]): Buffer => Buffer.from(nulSeparated(items), 'latin1');
const asName = (raw: string): string => Buffer.from(raw, 'latin1').toString();

/** Index entries that git would not compare with the disk, submodules, and Conclave's own files. */
const SPECIAL_ENTRY = /\0(?:[a-zS] |. 160000|[^\t\0]*\t\.conclave\/)[^\0]*/g;

/** The one thing of ours that is meant to be committed along with the work that it tells of. */
const SHARED_EXPERIENCE = /^\.conclave\/blackboard\/experiences\/[^/]+\.json$/;
export const isSharedExperience = (path: string): boolean => SHARED_EXPERIENCE.test(path);

/** Every run writes these. If they are tracked they count as the index has them, or a run would change its own tree. */
const OUR_RECORDS = ['blackboard', 'runs', 'backups', 'events.log'].map((name) => `:(exclude).conclave/${name}`);

/** Says which tree's objects need no copy in the store, given the repository that is being captured. */
type HeldTree = (checkout: Repository) => Promise<string | undefined>;

export async function captureFolder(store: Repository, folder: string, heldTree: HeldTree): Promise<string> {
  const inGit = gitFolders(folder) !== undefined;
  const plain = !inGit || isHome(folder);
  if (plain) refuseCrowdedFolder(folder);
  const checkout = openCheckout(store, folder);
  const { tree, nested } = await withScratch(store, async (index) => {
    copyIndex(join(checkout.gitFolder, 'index'), index);
    const draft = checkout.with({ GIT_INDEX_FILE: index });
    const [{ tree, nested, ignored }, held] = await Promise.all([
      stageEverything(checkout, draft, plain),
      inGit ? heldTree(checkout) : undefined,
    ]);
    return { nested, tree: inGit ? await admit(store, draft, { tree, ignored }, held) : tree };
  });

  const grafts = new Map<string, string>();
  for (const path of nested.filter((each) => isOtherRepository(folder, each))) {
    grafts.set(path, await captureFolder(store, join(folder, path), copiedHead(store)));
  }
  return editTree(store, tree, new Map(), grafts);
}

interface Staged {
  tree: string;
  /** What git ignored when the run began. */
  ignored: ReadonlySet<string>;
}

/** Copies a staged tree into the store, less the private files that are new in it: `git add -A` does not make them public. */
async function admit(store: Repository, draft: Repository, { tree, ignored }: Staged, held?: string): Promise<string> {
  if (isInStore(store, tree, held)) return tree;
  const differences = await differencesFrom(draft, held, tree);
  const added = differences.filter(({ before, after }) => !before && after?.mode !== MODE.folder);
  const withheld = added.map(({ path }) => path).filter((path) => staysOut(draft.folder, ignored, path));
  if (withheld.length === 0) {
    await copyIntoStore(store, draft, tree, held, differences);
    return tree;
  }
  await draft.text(['update-index', '--force-remove', '-z', '--stdin'], nulSeparated(withheld));
  const rest = await draft.text(['write-tree', '--missing-ok']);
  await copyIntoStore(store, draft, rest, held);
  return rest;
}

/** Whether a file that no commit holds is to be left out of the tree. If so it is noted, so that the user is told. */
function staysOut(folder: string, ignored: ReadonlySet<string>, path: string): boolean {
  const isSecret = !path.endsWith('/') && isSecretFile(folder, path);
  const wasIgnored = keptOutBy(ignored, path) !== undefined;
  if (isSecret && !wasIgnored) noteLeftOut(path);
  return isSecret || wasIgnored;
}

/** The files and folders that a capture leaves out, though git does not ignore them. */
export async function withheldPaths(checkout: Repository, plain: boolean): Promise<string[]> {
  const [ignored, untracked, staged] = await Promise.all([
    ignoredAtStart(checkout, excludesFor(checkout, plain)),
    listUntracked(checkout, plain),
    checkout.attempt(['diff-index', '--cached', '--diff-filter=A', '--name-only', '-z', 'HEAD', '--']),
  ]);
  const paths = [...untracked.map(asName), ...records(staged.stdout)];
  return distinct(
    paths.flatMap((path) => keptOutBy(ignored, path) ?? (isSecretFile(checkout.folder, path) ? path : [])),
  );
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
  draft: Repository,
  plain: boolean,
): Promise<Staged & { nested: string[] }> {
  const [submodules, found, ignored] = await Promise.all([
    stageTracked(draft),
    listUntracked(checkout, plain),
    ignoredAtStart(checkout, excludesFor(checkout, plain)),
  ]);
  const untracked = found.filter((path) => !staysOut(draft.folder, ignored, asName(path)));
  const files = untracked.filter((path) => !path.endsWith('/'));
  const repositories = untracked.filter((path) => path.endsWith('/')).map((path) => path.slice(0, -1));
  if (plain) refuseHeavyFiles(draft.folder, files.map(asName));
  if (files.length > 0)
    await draft.text(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], asBytes(files));
  const nested = distinct([...submodules, ...repositories]).map(asName);
  return { tree: await draft.text(['write-tree', '--missing-ok']), nested, ignored };
}

/** Reads the checkout's own index, since the copy is changing meanwhile. */
async function listUntracked(checkout: Repository, plain: boolean): Promise<string[]> {
  const output = await checkout.bytes([
    'ls-files',
    '-z',
    '--others',
    '--exclude-standard',
    ...excludesFor(checkout, plain),
  ]);
  return records(output.toString('latin1'));
}

function excludesFor({ folder }: Repository, plain: boolean): string[] {
  const ours = [cacheFolder(), stateFolder()]
    .filter((each) => isInside(folder, each))
    .map((each) => `/${relative(folder, each).replaceAll(sep, '/')}`);
  const patterns = ['.conclave', ...ours, ...(plain ? LEFT_OUT : []), ...(isHome(folder) ? ['/.*'] : [])];
  return patterns.map((pattern) => `--exclude=${pattern}`);
}

/** Brings the tracked files up to date, and returns the submodules' paths. */
async function stageTracked(draft: Repository): Promise<string[]> {
  // The settings are wanted next, and are read meanwhile.
  const [listing] = await Promise.all([draft.bytes(['ls-files', '-z', '-s', '-v']), draft.settings()]);
  if (listing.length === 0) return [];
  // LFS is often set up for the whole machine, and asking for every file's attributes is slow.
  const filtered =
    listing.includes('.gitattributes\0') || (await hasLooseAttributes(draft)) ? await filteredFiles(draft) : [];
  const special = (`\0${listing.toString('latin1')}`.match(SPECIAL_ENTRY) ?? []).map(parseEntry);
  const corrections = [
    ...special.flatMap((entry) => correction(draft.folder, entry)),
    ...filtered.map(({ path, mode, id }) => `${mode} ${id}\t${Buffer.from(path).toString('latin1')}`),
  ];
  if (corrections.length > 0) await draft.text(['update-index', '-z', '--index-info'], asBytes(corrections));
  const tracksOurs = special.some(({ path }) => path.startsWith('.conclave/') && !isSharedExperience(path));
  await draft.text(['add', '--update', ...(tracksOurs ? OUR_RECORDS : [])]);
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

/**
 * An entry that is entered anew loses its flags and times, so that git looks at the file. Mode 0 removes it. A submodule
 * that is checked out gives way to its files; any other stays the commit that it names.
 */
function correction(folder: string, { flag, mode, id, path }: IndexEntry): string[] {
  const file = join(folder, asName(path));
  if (isSharedExperience(path) || (mode === MODE.submodule && gitFolders(file))) return [`0 ${id}\t${path}`];
  const outsideSparseCheckout = flag.toUpperCase() === 'S' && !entryAt(file);
  return outsideSparseCheckout || /[A-RT-Z]/.test(flag) ? [] : [`${mode} ${id}\t${path}`];
}

/** Not an empty submodule, nor a linked worktree of this very repository, which would show every file twice. */
function isOtherRepository(folder: string, path: string): boolean {
  const inner = entryAt(join(folder, path))?.isDirectory() ? gitFolders(join(folder, path)) : undefined;
  return inner !== undefined && inner.common !== gitFolders(folder)?.common;
}
