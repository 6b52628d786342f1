// Each worktree is a repository of its own, so nothing done in it reaches the user's refs, stash or worktree list.
import { appendFileSync, rmSync, utimesSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { listPaths, writeText } from '../base/files.ts';
import { readOptional } from '../base/optional-file.mjs';
import type { Project } from '../base/places.mjs';
import { runProcess } from '../process/run.ts';
import { entryAt, removeFolder } from './disk.ts';
import { backUpWorktree } from './endangered-work.ts';
import { aboutTrees, compareTrees, nulSeparated, withoutPaths } from './entries.ts';
import { NO_FILTERS } from './filters.ts';
import type { GitSettings } from './git.ts';
import { gitFolders, layOutRepository } from './layout.ts';
import { LEFT_OUT } from './plain-folder.ts';
import { redirectLinks } from './redirect-links.ts';
import { inheritSettings, openCheckout, openStore, ownRepository, Repository, settingsOf } from './repository.ts';
import { type Refs, readRefs } from './revisions.ts';
import { unfetchedFiles } from './sparse.ts';
import { markIncomplete, recordStartingTree, startingTree, worktreePath } from './worktree-record.ts';

export interface Worktree {
  folder: string;
  /** The tree that it was made from. */
  tree: string;
  /** The project's commit on which its history stands. */
  commit: string | null;
}

interface Request {
  holder: string;
  name: string;
  tree: string;
  /** The project's HEAD by default. */
  commit?: string | null;
  /** As it is now by default. */
  inherited?: Promise<Inherited>;
  /** What is there is no work. Only the files that differ are written, and of the repository only the index stays. */
  recycle?: boolean;
}

/** What a worktree's repository takes from the user's. */
export interface Inherited {
  refs: Refs;
  settings: GitSettings;
}

const AUTHOR = { name: 'Conclave', email: 'conclave@localhost' };
const INHERITED_SETTING =
  /^(core\.(autocrlf|eol|filemode|symlinks|ignorecase|precomposeunicode|excludesfile)|user\.(name|email))$/;
const INDEX_FILE = /^(?:index|sharedindex\..*)$/;
const INTERRUPTED_OPERATIONS = [
  'index.lock',
  'MERGE_HEAD',
  'CHERRY_PICK_HEAD',
  'REVERT_HEAD',
  'rebase-merge',
  'rebase-apply',
];

/** A checkout of the tree, with history and a clean status. If it exists already, the work in it is kept. */
export async function createWorktree(project: Project, request: Request): Promise<Worktree> {
  const { holder, name, tree, commit, inherited, recycle } = request;
  const folder = worktreePath(project, holder, name);
  const store = openStore(project);
  const { refs, settings } = await (inherited ?? readInherited(project));
  const worktree = { folder, tree, commit: commit === undefined ? refs.head : commit };
  if (!recycle && startingTree(folder)) return worktree;

  const gitFolder = join(folder, '.git');
  const isReused = recycle && (await canBeRecycled(store, folder, tree));
  if (!isReused) removeFolder(folder);
  for (const path of listPaths(gitFolder)) if (!INDEX_FILE.test(basename(path))) removeFolder(path);
  layOutRepository(gitFolder, {
    borrowsFrom: store.gitFolder,
    config: worktreeConfig(settings),
    files: { ...refs.files, ...localRules(project) },
  });
  inheritSettings(folder, settings);
  await checkOut(project, ownRepository(folder), tree, worktree.commit);
  if (isReused) await ownRepository(folder).text(['clean', '-ffdqx']);
  recordStartingTree(folder, tree);
  return worktree;
}

/** Git would not clean a submodule's folder, nor write a file anew whose attributes alone have changed. */
async function canBeRecycled(store: Repository, folder: string, tree: string): Promise<boolean> {
  const earlier = entryAt(join(folder, '.git'))?.isDirectory() && startingTree(folder);
  if (!earlier || entryAt(join(folder, '.gitmodules'))) return false;
  return !(await compareTrees(store, earlier, tree)).some(({ path }) => basename(path) === '.gitattributes');
}

export async function readInherited(project: Project): Promise<Inherited> {
  const [refs, settings] = await Promise.all([
    readRefs(project),
    openCheckout(openStore(project), project.root).settings(),
  ]);
  return { refs, settings };
}

/**
 * Only for a worktree in which nothing has run since git filled it. Git otherwise reads again each file that was
 * written within the same second as its index, which takes nearly as long as the checkout did.
 */
export function vouchForFiles(folder: string): void {
  const [index, later] = [join(folder, '.git', 'index'), Date.now() / 1000 + 1];
  if (entryAt(index)?.isFile()) utimesSync(index, later, later);
}

/**
 * Back to exactly this tree. Ignored files stay, and the user's edits are backed up. With `keep`, all goes, bar those
 * paths and what is in them.
 */
export async function resetWorktree(
  project: Project,
  { folder, commit }: Worktree,
  tree: string,
  { keep }: { keep?: readonly string[] } = {},
): Promise<void> {
  if (!keep) await backUpWorktree(project, backupName(folder), folder);
  const gitFolder = join(folder, '.git');
  for (const name of INTERRUPTED_OPERATIONS) rmSync(join(gitFolder, name), { recursive: true, force: true });
  const checkout = new Repository(folder, gitFolder, settingsOf(folder, gitFolder), {});
  await checkOut(project, checkout, tree, commit);
  const spared = keep?.map((path) => `--exclude=/${literalPattern(isAbsolute(path) ? relative(folder, path) : path)}`);
  await checkout.text(['clean', '-ffdq', ...(spared ? ['-x', ...spared] : [])]);
  redirectLinks(project.root, folder);
  recordStartingTree(folder, tree);
}

/** Keeps what was copied in from the checkout out of the worktree's trees, whatever an agent does to .gitignore. */
export function ignoreInWorktree(folder: string, paths: readonly string[]): void {
  appendFileSync(join(folder, '.git', 'info', 'exclude'), paths.map((path) => `/${literalPattern(path)}\n`).join(''));
}

/** Removes a run's worktrees, after backing up what the user has edited in them. */
export async function removeWorktrees(project: Project, holder: string): Promise<void> {
  for (const folder of listPaths(worktreePath(project, holder)))
    await backUpWorktree(project, backupName(folder), folder);
  await discardQuickly(project, holder);
}

/** `rm` is quicker than Node, and several run at once. */
export async function discardQuickly(project: Project, holder: string): Promise<void> {
  const folders = process.platform === 'win32' ? [] : listPaths(worktreePath(project, holder));
  for (const folder of folders) markIncomplete(folder);
  await Promise.all(folders.map((folder) => runProcess('rm', ['-rf', '--', folder], { tidy: true })));
  discardWorktrees(project, holder);
}

/** For a check's worktrees, in which only commands have written. */
export function discardWorktrees(project: Project, holder: string): void {
  for (const folder of listPaths(worktreePath(project, holder))) markIncomplete(folder);
  removeFolder(worktreePath(project, holder));
}

const backupName = (folder: string): string => `${basename(dirname(folder))}-worktree-${basename(folder)}`;

async function checkOut(project: Project, checkout: Repository, tree: string, parent: string | null): Promise<void> {
  const store = openStore(project);
  const unfetched = await unfetchedFiles(project, tree);
  const [head] = await Promise.all([
    commitOf(store, tree, parent),
    checkout.text(['read-tree', '--reset', '-u', await withoutPaths(store, tree, unfetched.keys())]),
  ]);
  if (unfetched.size > 0) {
    // As in the user's sparse checkout, they are in the index alone, and do not count as deleted.
    const entries = [...unfetched].map(([path, { mode, id }]) => `${mode} ${id}\t${path}`);
    await checkout.text(['update-index', '-z', '--index-info'], nulSeparated(entries));
    await checkout.text(['update-index', '--skip-worktree', '-z', '--stdin'], nulSeparated([...unfetched.keys()]));
  }
  writeText(join(checkout.gitFolder, 'HEAD'), `${head}\n`);
}

/** The parent itself if it has this tree, or else a commit on top of it. */
async function commitOf(store: Repository, tree: string, parent: string | null): Promise<string> {
  const parentTree = parent && (await treeOf(store, parent));
  if (parent && parentTree === tree) return parent;
  const signed = store.with({
    GIT_AUTHOR_NAME: AUTHOR.name,
    GIT_AUTHOR_EMAIL: AUTHOR.email,
    GIT_COMMITTER_NAME: AUTHOR.name,
    GIT_COMMITTER_EMAIL: AUTHOR.email,
  });
  const commit = (...parents: string[]): Promise<string> =>
    signed.text(['commit-tree', tree, '-m', 'Uncommitted work', ...parents]);
  // The user may have amended that commit and pruned it since we looked.
  return parentTree ? commit('-p', parent).catch(() => commit()) : commit();
}

/** Nothing if the store lacks the commit. */
const treeOf = (store: Repository, commit: string): Promise<string | undefined> =>
  aboutTrees(store, ['rev-list', '--no-walk', '--format=%T'], [commit]).then(
    (answer) => answer.split('\n')[1],
    () => undefined,
  );

const worktreeConfig = (settings: GitSettings): GitSettings => ({
  'user.name': AUTHOR.name,
  'user.email': AUTHOR.email,
  ...Object.fromEntries(Object.entries(settings).filter(([key]) => INHERITED_SETTING.test(key))),
  'core.hooksPath': '/dev/null',
  'core.fsmonitor': '',
  'commit.gpgSign': 'false',
  'gc.auto': '0',
});

/** The ignore rules and attributes that no commit carries. Filters are off, since the tree holds real contents. */
function localRules(project: Project): Record<string, string> {
  const common = gitFolders(project.root)?.common;
  const theirs = (name: string): string => (common ? readOptional(join(common, 'info', name)) : '');
  return {
    'info/exclude': [theirs('exclude'), '.conclave', ...(common ? [] : LEFT_OUT), ''].join('\n'),
    'info/attributes': theirs('attributes') + NO_FILTERS,
  };
}

const literalPattern = (path: string): string => path.replaceAll(sep, '/').replace(/[\\*?[ ]/g, '\\$&');
