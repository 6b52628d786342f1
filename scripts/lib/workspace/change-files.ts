import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Project } from '../base/places.mjs';
import { type Backup, backUp } from './backup.ts';
import { type DiskFile, entryAt, filesUnder, putDiskFile, readDiskFile } from './disk.ts';
import { compareTrees, type Difference, editTree, MODE, nulSeparated, readBlobs } from './entries.ts';
import { lfsHash, lfsObject } from './filters.ts';
import { ancestors } from './paths.ts';
import { openCheckout, openStore, withScratch } from './repository.ts';
import { captureTree } from './trees.ts';

interface Write {
  path: string;
  /** Whether the captured tree accounts for what is at this path. */
  known: boolean;
  old: DiskFile | undefined;
  next: DiskFile | undefined;
}

/**
 * `blocked` names the paths at which a change would destroy something that no backup can hold. `skipped` are those that
 * only the user's index could take: a submodule's commit, or a deletion outside a sparse checkout.
 */
type Written = { blocked: string[] } | { backup: Backup | null; skipped: string[] };

/**
 * Makes changes to the working tree, which was just captured as `current`, after backing up what they take away. If any
 * would destroy something that this tree does not hold, such as an ignored file or a later edit, it makes none.
 */
export async function changeFiles(
  project: Project,
  current: string,
  all: readonly Difference[],
  name: string,
): Promise<Written> {
  const { root } = project;
  const store = openStore(project);
  const isInIndexAlone = ({ path, before, after }: Difference): boolean =>
    [before?.mode, after?.mode].includes(MODE.submodule) || (!after && !entryAt(join(root, path)));
  const [skipped, changes] = [all.filter(isInIndexAlone), all.filter((change) => !isInIndexAlone(change))];
  const wanted = await editTree(store, current, new Map(changes.map(({ path, after }) => [path, after])));
  const writes = await prepare(project, wanted, changes);
  const removals = writes.filter(({ next }) => !next);
  const additions = writes.filter(({ next }) => next);
  const leaving = new Set(removals.map(({ path }) => path));
  const blocked = additions.filter((write) => isBlocked(root, write, leaving)).map(({ path }) => path);
  if (blocked.length > 0) return { blocked };

  const backup = await backUp(project, { name, before: current, after: wanted });
  const edited = await editedSince(project, current, writes);
  if (edited.length > 0) return { blocked: edited };
  writeAll(root, [...removals, ...additions]);
  return { backup, skipped: skipped.map(({ path }) => path) };
}

/** The user may be saving a file right now. A capture shows edits from before it was read, and its bytes those since. */
async function editedSince(project: Project, tree: string, writes: readonly Write[]): Promise<string[]> {
  if (writes.length === 0) return [];
  const differences = await compareTrees(openStore(project), tree, await captureTree(project));
  const edited = new Set(differences.map(({ path }) => path));
  const isAsRead = ({ path, old }: Write): boolean =>
    isDeepStrictEqual(readReachable(project.root, path)?.bytes, old?.bytes);
  return writes.filter((write) => edited.has(write.path) || !isAsRead(write)).map(({ path }) => path);
}

async function prepare(project: Project, wanted: string, changes: readonly Difference[]): Promise<Write[]> {
  if (changes.length === 0) return [];
  const ids = changes.flatMap(({ before, after }) => (before && after ? [before.id, after.id] : []));
  const [blobs, fresh] = await Promise.all([readBlobs(openStore(project), ids), checkedOut(project, wanted, changes)]);
  return changes.map(({ path, before, after }) => {
    const old = readReachable(project.root, path);
    let next = fresh.get(path);
    const [oldBlob, newBlob] = [blobs.get(before?.id ?? ''), blobs.get(after?.id ?? '')];
    if (old?.kind === 'file' && next?.kind === 'file' && oldBlob && newBlob) {
      const permissions = before?.mode === after?.mode ? old.permissions : withExecutable(old, next);
      next = { ...next, permissions, bytes: keepLineEnds(old.bytes, oldBlob, newBlob) ?? next.bytes };
    }
    const download = !lfsHash(old?.bytes) && lfsObject(project.root, next?.bytes);
    if (next && download) next = { ...next, bytes: readFileSync(download) };
    return { path, known: before !== undefined, old, next };
  });
}

/** The new files as git would check them out in the project, with its line ends and encodings. */
async function checkedOut(
  project: Project,
  tree: string,
  changes: readonly Difference[],
): Promise<Map<string, DiskFile | undefined>> {
  const store = openStore(project);
  const paths = changes.filter(({ after }) => after).map(({ path }) => path);
  const checkout = openCheckout(store, project.root);
  return withScratch(store, async (folder) => {
    mkdirSync(folder);
    const draft = checkout.with({ GIT_INDEX_FILE: join(folder, 'index') });
    await draft.text(['read-tree', tree]);
    await draft.text(['checkout-index', `--prefix=${join(folder, 'files')}/`, '-z', '--stdin'], nulSeparated(paths));
    return new Map(paths.map((path) => [path, readDiskFile(join(folder, 'files', path))]));
  });
}

/** The old permissions, executable for all who may read if the new file is, and otherwise for nobody. */
function withExecutable({ permissions }: DiskFile, next: DiskFile): number {
  return next.permissions & 0o100 ? permissions | ((permissions & 0o444) >> 2) : permissions & ~0o111;
}

/** Through real folders only: a symlink on the way could lead anywhere. */
const readReachable = (root: string, path: string): DiskFile | undefined =>
  ancestors(path).every((folder) => entryAt(join(root, folder))?.isDirectory())
    ? readDiskFile(join(root, path))
    : undefined;

function isBlocked(root: string, { path, known, old, next }: Write, leaving: ReadonlySet<string>): boolean {
  const gap = ancestors(path).find((folder) => !entryAt(join(root, folder))?.isDirectory());
  if (gap !== undefined) return entryAt(join(root, gap)) !== undefined && !leaving.has(gap);
  if (entryAt(join(root, path))?.isDirectory()) return filesUnder(root, path).some((file) => !leaving.has(file));
  if (!old || next?.bytes.equals(old.bytes)) return false;
  const pointerOverContent = lfsHash(next?.bytes) !== undefined && lfsHash(old.bytes) === undefined;
  return pointerOverContent || !(known || isRenamedByCase(root, path, leaving));
}

/** Where the file system ignores case, the file that seems to be in the way is one that is leaving. */
const isRenamedByCase = (root: string, path: string, leaving: ReadonlySet<string>): boolean =>
  [...leaving].some(
    (other) =>
      other.toLowerCase() === path.toLowerCase() && entryAt(join(root, other))?.ino === entryAt(join(root, path))?.ino,
  );

/** Undoes its work if a write fails. After a crash each file is whole, and a second call does the rest. */
function writeAll(root: string, writes: readonly Write[]): void {
  const done: Write[] = [];
  try {
    for (const write of writes.filter(({ old, next }) => old || next)) {
      putDiskFile(root, write.path, write.next);
      done.push(write);
    }
  } catch (error) {
    for (const { path, old } of done.reverse()) putDiskFile(root, path, old);
    throw error;
  }
}

/**
 * A file's new content, with the line ends that the file has on disk. A checkout would impose those of git's settings,
 * and turn a shell script's LF into CRLF. Undefined where the old file gives no guide.
 */
function keepLineEnds(onDisk: Buffer, oldBlob: Buffer, newBlob: Buffer): Buffer | undefined {
  if (!onDisk.includes('\n') || newBlob.includes(0)) return undefined;
  if (onDisk.equals(oldBlob)) return newBlob;
  if (onDisk.toString('latin1').replaceAll('\r\n', '\n') !== oldBlob.toString('latin1')) return undefined;
  return Buffer.from(newBlob.toString('latin1').replace(/\r?\n/g, '\r\n'), 'latin1');
}
