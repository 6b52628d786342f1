// Finds the user's work in the two places where Conclave's own writes do not come upon it: under an agent that edits
// their tree, and in a worktree that is about to go.
import { accessSync, constants, mkdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { writeText } from '../base/files.ts';
import { readOptional } from '../base/optional-file.mjs';
import { folderKey, type Project } from '../base/places.mjs';
import { type Backup, backUp } from './backup.ts';
import { entryAt, filesUnder } from './disk.ts';
import { compareTrees, type Difference, editTree, listEntries, MODE, records, storeFiles } from './entries.ts';
import { ignoredAtStart } from './ignored-files.ts';
import { mergeDifferences } from './merge.ts';
import { ancestors } from './paths.ts';
import { LEFT_OUT } from './plain-folder.ts';
import { openCheckout, openStore, type Repository } from './repository.ts';
import { readRefs } from './revisions.ts';
import { isSecretFile, secretFilesLeftOut } from './secret-files.ts';
import { holdsChange, isChanged } from './touched.ts';
import { captureTree, resolveRevision } from './trees.ts';
import { agentsTree, startingTree } from './worktree-record.ts';

/** Ignored folders that a build or an install fills. */
const MADE_AGAIN = [...LEFT_OUT, '.conclave', 'dist', 'build', 'out', 'coverage', 'vendor'];

const agreementOn = ({ state }: Project, path: string): string => join(state, 'replaced', folderKey(path));

/** Notes that the user has agreed to a file's new text, so that a run at work does not offer them the old one back. */
export const markReplaced = (project: Project, path: string): void =>
  writeText(agreementOn(project, path), new Date().toISOString());

interface Earlier {
  tree: string;
  /** The last commit at that time, if it is known. What a later commit has replaced was no uncommitted work. */
  head?: string;
  /** When the run began. */
  since: string;
}

/** Saves the uncommitted work of an earlier tree that the user's tree has since lost, unless they agreed to that. */
export async function backUpOverwritten(project: Project, name: string, earlier: Earlier): Promise<Backup | null> {
  const store = openStore(project);
  const current = await captureTree(project);
  const head = earlier.head ?? (await readRefs(project)).head;
  const changed = (await compareTrees(store, current, earlier.tree)).filter(
    ({ path, after }) => after && readOptional(agreementOn(project, path)) < earlier.since,
  );
  if (changed.length === 0) return null;
  const committed = head ? await listEntries(store, (await resolveRevision(project, head)).tree) : undefined;
  // Work that has only been built upon is still there: merging it in again would change nothing.
  const work = changed.map(({ path, after }) => ({ path, before: committed?.get(path), after }));
  const uncommitted = work.filter(({ before, after }) => before?.id !== after?.id);
  const { changes, conflicts } = await mergeDifferences(store, current, uncommitted);
  const lost = new Set([...changes.map(({ path }) => path), ...conflicts]);
  const before = await withDifferences(
    store,
    current,
    changed.filter(({ path }) => lost.has(path)),
  );
  return backUp(project, { name, before, after: current });
}

/** No tree holds the env and key files that the last capture passed over, so they are copied to a private folder. */
export async function copySecretFiles(project: Project, folder: string): Promise<void> {
  const { root } = project;
  const ignored = await ignoredAtStart(openCheckout(openStore(project), root));
  const paths = [...secretFilesLeftOut(), ...[...ignored].filter((path) => isSecretFile(root, path))];
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const path of paths.filter((each) => isReadableFile(join(root, each))))
    writeText(join(folder, path), readFileSync(join(root, path)));
}

/** Saves those of the copies from which the user's own file has since lost a line. */
export async function backUpSecretFiles(project: Project, name: string, copies: string): Promise<Backup | null> {
  const linesAt = (folder: string, path: string): string[] => readOptional(join(folder, path)).split(/\r?\n/);
  const lost = (entryAt(copies) ? filesUnder(copies, '.') : []).map(posix.normalize).filter((path) => {
    const present = new Set(['', ...linesAt(project.root, path)]);
    return linesAt(copies, path).some((line) => !present.has(line));
  });
  if (lost.length === 0) return null;
  const current = await captureTree(project);
  const [before, after] = await Promise.all([
    withFilesOf(openStore(project), current, copies, lost),
    withFilesOf(openStore(project), current, project.root, lost),
  ]);
  return backUp(project, { name, before, after });
}

/** Saves what has been edited in a worktree since its last agent left, as a change to the user's tree. */
export async function backUpWorktree(project: Project, name: string, folder: string): Promise<Backup | null> {
  const left = agentsTree(folder);
  const known = left?.tree ?? startingTree(folder);
  if (!known || !startingTree(folder)) return null;
  const store = openStore(project);
  if (left && !(await isTouched(store, folder, left.at))) return null;
  const tree = await captureTree(project, folder);
  const edits = await compareTrees(store, known, tree);
  const ignored = left ? await writtenBesideTree(store, folder, tree, left.at) : [];
  if (edits.length === 0 && ignored.length === 0) return null;

  const current = await captureTree(project);
  const { changes, conflicts } = await mergeDifferences(store, current, edits);
  const clashing = edits.filter(({ path }) => conflicts.includes(path));
  const edited = await withDifferences(store, current, [...changes, ...clashing]);
  const [before, after] = await Promise.all([
    withFilesOf(store, edited, folder, ignored),
    withFilesOf(store, current, project.root, ignored),
  ]);
  return backUp(project, { name, before, after });
}

/** Whether anyone may have worked in a worktree since then. */
async function isTouched(store: Repository, top: string, since: number): Promise<boolean> {
  const unopened: string[] = [];
  const passesOver = (path: string): boolean => {
    const isMadeAgain = path.endsWith('/') && MADE_AGAIN.includes(posix.basename(path));
    if (isMadeAgain) unopened.push(path);
    return isMadeAgain;
  };
  if (holdsChange(top, since, passesOver) || unopened.some((path) => isChanged(join(top, path), since))) return true;
  if (unopened.length === 0) return false;
  // Such a folder is too large to look through, and can hold work only if git does not ignore all of it.
  const seen = await openCheckout(store, top).text(['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  return records(seen).some((path) => unopened.some((folder) => path.startsWith(folder)));
}

/** A key may belong to a container's user. */
function isReadableFile(file: string): boolean {
  try {
    accessSync(file, constants.R_OK);
    return entryAt(file)?.isFile() === true;
  } catch {
    return false;
  }
}

const withDifferences = (store: Repository, tree: string, differences: readonly Difference[]): Promise<string> =>
  editTree(store, tree, new Map(differences.map(({ path, after }) => [path, after])));

/** The files that no tree holds, such as ignored notes or an env file, and that were written after a given time. */
async function writtenBesideTree(store: Repository, folder: string, tree: string, since: number): Promise<string[]> {
  const excludes = MADE_AGAIN.map((name) => `--exclude=${name}/`);
  const untracked = records(await openCheckout(store, folder).text(['ls-files', '-z', '--others', ...excludes]));
  const isNew = (path: string): boolean => (entryAt(join(folder, path))?.mtimeMs ?? 0) > since;
  const isBroughtIn = (path: string): boolean => wasBroughtIn(join(folder, path), since);
  const written = untracked.filter((path) => isNew(path) || [path, ...ancestors(path)].some(isBroughtIn));
  const captured = written.length > 0 ? await listEntries(store, tree) : undefined;
  return written.filter((path) => !captured?.has(path));
}

/** What is moved, or copied with its date, has only a new change time. So has a linked package, which is no work. */
function wasBroughtIn(path: string, since: number): boolean {
  const entry = entryAt(path);
  if (!entry || (entry.isFile() && entry.nlink > 1)) return false;
  return entry.ctimeMs > since && entry.mtimeMs <= since;
}

async function withFilesOf(store: Repository, tree: string, folder: string, paths: string[]): Promise<string> {
  const files = paths.filter((path) => entryAt(join(folder, path))?.isFile());
  const ids = await storeFiles(
    store,
    files.map((path) => join(folder, path)),
  );
  return editTree(store, tree, new Map(files.map((path, at) => [path, { mode: MODE.file, id: ids[at] as string }])));
}
