import { basename, join } from 'node:path';
import { noResult } from '../base/errors.ts';
import { distinct } from '../base/lists.ts';
import { cacheFolder, type Project } from '../base/places.mjs';
import { withoutPaths } from './entries.ts';
import { dependencyFolders, findLinksAndManifests, type LinksAndManifests } from './links-and-manifests.ts';
import { openStore, type Repository } from './repository.ts';
import { readRefs } from './revisions.ts';
import { discardFolder, fillFolder, isComplete, markOutdated } from './snapshot-folder.ts';
import { type Lease, readLeases, saveLeases, withLeases } from './snapshot-leases.ts';
import { unfetchedFiles } from './sparse.ts';
import { withoutEscapes } from './symlinks.ts';
import { captureTree } from './trees.ts';

export interface Snapshot {
  tree: string;
  /** HEAD, in the project and in the folder, where uncommitted work shows as staged. */
  commit: string | null;
  folder: string;
  /** The project's own folders of installed dependencies, as absolute paths. */
  dependencies: string[];
}

/** Pins the project's files as they are now, and leases the holder a folder that shows them. */
export async function takeSnapshot(project: Project, holder: string): Promise<Snapshot> {
  const store = openStore(project);
  const [tree, refs] = await Promise.all([captureTree(project), readRefs(project)]);
  const wanted = { tree, commit: refs.head };
  const linksAndManifests = await findLinksAndManifests(store, tree);
  const [shown, dependencies] = await Promise.all([
    shownTree(project, store, tree, linksAndManifests),
    dependencyFolders(store, project.root, tree, linksAndManifests),
  ]);
  const folder = await withLeases(project, async (leases) => {
    const same = leases.filter((lease) => shows(lease, wanted));
    const chosen = same.find((lease) => !isFree(lease)) ?? same[0] ?? leases.find(isFree);
    const folder = chosen?.folder ?? unusedFolder(project, leases);
    grant(project, leases, { ...wanted, folder }, holder);
    if (!isComplete(folder)) await fillFolder(store, folder, shown, refs);
    return folder;
  });
  return { ...wanted, folder, dependencies };
}

/** Makes sure that the holder's folder is there, and builds it again at the same path if not. */
export async function ensureSnapshot(project: Project, snapshot: Snapshot, holder: string): Promise<void> {
  const { folder, tree, commit } = snapshot;
  const isHeld = (lease: Lease): boolean =>
    lease.folder === folder && shows(lease, snapshot) && lease.holders.includes(holder);
  if (readLeases(project).some(isHeld) && isComplete(folder)) return;
  await withLeases(project, async (leases) => {
    grant(project, leases, snapshot, holder);
    if (isComplete(folder)) return;
    const store = openStore(project);
    const shown = await shownTree(project, store, tree, await findLinksAndManifests(store, tree));
    await fillFolder(store, folder, shown, { ...(await readRefs(project)), head: commit });
  });
}

export async function releaseSnapshots(project: Project, holder: string): Promise<void> {
  if (!readLeases(project).some(({ holders }) => holders.includes(holder))) return;
  await withLeases(project, async (leases) => {
    for (const lease of leases) lease.holders = lease.holders.filter((each) => each !== holder);
    saveLeases(project, leases);
  });
}

export const listSnapshotFolders = (project: Project): { folder: string; holders: string[] }[] =>
  readLeases(project).map(({ folder, holders }) => ({ folder, holders }));

/** Removes a free folder, and says whether it did. */
export const removeSnapshotFolder = (project: Project, folder: string): Promise<boolean> =>
  withLeases(project, async (leases) => {
    const others = leases.filter((lease) => lease.folder !== folder || !isFree(lease));
    if (others.length === leases.length) return false;
    discardFolder(folder);
    saveLeases(project, others);
    return true;
  });

/** The tree as a folder can show it. */
async function shownTree(project: Project, store: Repository, tree: string, links: LinksAndManifests): Promise<string> {
  const unfetched = await unfetchedFiles(project, tree);
  const fetched = await withoutPaths(store, tree, unfetched.keys());
  return withoutEscapes(store, fetched, new Map([...links].filter(([path]) => !unfetched.has(path))));
}

const isFree = ({ holders }: Lease): boolean => holders.length === 0;

const shows = (lease: Lease, { tree, commit }: Pick<Lease, 'tree' | 'commit'>): boolean =>
  lease.tree === tree && lease.commit === commit;

/** A free folder is marked for an update even if it has the right tree, since a seat may have written there. */
function grant(project: Project, leases: Lease[], wanted: Omit<Lease, 'holders'>, holder: string): void {
  const { folder, tree, commit } = wanted;
  const current = leases.find((lease) => lease.folder === folder);
  if (!current || isFree(current)) markOutdated(folder);
  else if (!shows(current, wanted))
    throw noResult(`The snapshot folder ${folder} now serves another run.`, 'Try again when that run has finished.');
  const holders = distinct([...(current?.holders ?? []), holder]);
  saveLeases(project, [{ folder, tree, commit, holders }, ...leases.filter((lease) => lease !== current)]);
}

function unusedFolder(project: Project, leases: readonly Lease[]): string {
  for (let number = 1; ; number++) {
    const folder = join(cacheFolder(), 'snapshots', basename(project.state), String(number));
    if (!leases.some((lease) => lease.folder === folder)) return folder;
  }
}
