// A tree is a project's files at one moment, named by its git id. Paths are relative to the root, with forward slashes.
import { badInput, noResult } from '../base/errors.ts';
import type { Project } from '../base/places.mjs';
import { captureFolder, headTree } from './capture.ts';
import {
  aboutTrees,
  compareTrees,
  type Edits,
  editTree,
  listEntries,
  listNames,
  MODE,
  readBlobs,
  storeContents,
} from './entries.ts';
import { gitFolders } from './layout.ts';
import { under } from './paths.ts';
import { redirectedLinks } from './redirect-links.ts';
import { openCheckout, openStore } from './repository.ts';
import { comparableTree, findCommit } from './revisions.ts';
import { startingTree } from './worktree-record.ts';

export interface Revision {
  commit: string;
  /** Comparable with a captured tree, and so not always the commit's own: it holds submodules' files, for one. */
  tree: string;
}

export interface ChangedPath {
  path: string;
  change: 'added' | 'modified' | 'deleted';
}

/** The tracked and untracked files of the project, or of one of our worktrees, as they are now. */
export async function captureTree(project: Project, folder = project.root): Promise<string> {
  if (folder === project.root) return captureFolder(openStore(project), folder, headTree);
  if (!gitFolders(folder)) throw noResult(`The worktree ${folder} is gone.`, 'Start a new run.');
  const start = startingTree(folder);
  const tree = await captureFolder(openStore(project), folder, async () => start);
  return start ? overlayTree(project, tree, start, redirectedLinks(folder)) : tree;
}

export async function resolveRevision(project: Project, revision: string): Promise<Revision> {
  const store = openStore(project);
  const checkout = openCheckout(store, project.root);
  const commit = await findCommit(project, checkout, revision);
  const tree = await checkout.text(['rev-parse', `${commit}^{tree}`]);
  return { commit, tree: await comparableTree(store, checkout, tree) };
}

/** Where HEAD and a revision parted. */
export async function mergeBase(project: Project, revision: string): Promise<Revision> {
  const checkout = openCheckout(openStore(project), project.root);
  const commit = await findCommit(project, checkout, revision);
  const { code, stdout } = await checkout.attempt(['merge-base', 'HEAD', commit]);
  if (code === 0) return resolveRevision(project, stdout.trim());
  throw badInput(
    `HEAD and ${revision} have no commit in common.`,
    'Name another revision, or in a shallow clone run `git fetch --unshallow`.',
  );
}

export async function changedPaths(project: Project, fromTree: string, toTree: string): Promise<ChangedPath[]> {
  return (await compareTrees(openStore(project), fromTree, toTree)).map(({ path, before, after }) => {
    if (before && after) return { path, change: 'modified' };
    return { path, change: after ? 'added' : 'deleted' };
  });
}

/** A unified diff. `paths` are files or folders, never patterns; an empty list gives an empty diff. */
export async function diffTrees(
  project: Project,
  fromTree: string,
  toTree: string,
  { paths, context = 3 }: { paths?: readonly string[]; context?: number } = {},
): Promise<string> {
  // Narrowing the tree takes any number of paths, which a command line does not.
  const narrowed = paths ? await overlayTree(project, fromTree, toTree, paths) : toTree;
  const diff = await aboutTrees(
    openStore(project),
    ['diff-tree', '-r', '-p', '-M', `-U${context}`],
    [fromTree, narrowed],
  );
  return diff && `${diff}\n`;
}

export const listFiles = (project: Project, tree: string): Promise<string[]> => listNames(openStore(project), tree);

/** Paths that are no file in the tree are left out. A symlink reads as the text of its target. */
export async function readFiles(
  project: Project,
  tree: string,
  paths: readonly string[],
): Promise<Map<string, Buffer>> {
  if (paths.length === 0) return new Map();
  const store = openStore(project);
  const entries = paths.every(isPlain) ? undefined : await listEntries(store, tree);
  const nameOf = (path: string): string | undefined => (entries ? entries.get(path)?.id : `${tree}:${path}`);
  const blobs = await readBlobs(
    store,
    paths.flatMap((path) => nameOf(path) ?? []),
  );
  const files = new Map<string, Buffer>();
  for (const path of paths) {
    const content = blobs.get(nameOf(path) ?? '');
    if (content) files.set(path, content);
  }
  return files;
}

/** Whether git takes `tree:path` as it stands, which saves a listing. It gives `./`, `@{` and `-g1a2b` meanings. */
const isPlain = (path: string): boolean => /^\.?\w[\w./-]*$/.test(path) && !/-g[\da-f]+$/i.test(path);

/** The base, with these files or folders as they are in `fromTree`, deletions included. */
export async function overlayTree(
  project: Project,
  baseTree: string,
  fromTree: string,
  paths: readonly string[],
): Promise<string> {
  if (paths.length === 0) return baseTree;
  const store = openStore(project);
  const differences = await compareTrees(store, baseTree, fromTree);
  const chosen = differences.filter(under(paths));
  if (chosen.length === differences.length) return fromTree;
  return editTree(store, baseTree, new Map(chosen.map(({ path, after }) => [path, after])));
}

/** The tree with these contents. A file that was executable stays so. */
export async function writeFiles(
  project: Project,
  tree: string,
  files: ReadonlyMap<string, string | Buffer> | Record<string, string | Buffer>,
): Promise<string> {
  const store = openStore(project);
  const contents = new Map<string, string | Buffer>(files instanceof Map ? files : Object.entries(files));
  if (contents.size === 0) return tree;
  const [entries, ids] = await Promise.all([listEntries(store, tree), storeContents(store, [...contents.values()])]);
  const edits: Edits = new Map();
  for (const [index, path] of [...contents.keys()].entries()) {
    if (path.split(/[/\\]/).some((part) => /^(\.{0,2}|\.git)$/i.test(part)))
      throw badInput(`"${path}" is not a path inside the project.`, "Give it from the project's root.");
    const mode = entries.get(path)?.mode === MODE.executable ? MODE.executable : MODE.file;
    edits.set(path, { mode, id: ids[index] as string });
  }
  return editTree(store, tree, edits);
}
