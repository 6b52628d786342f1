import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { explainError } from '../base/errors.ts';
import { listFolder, listPaths } from '../base/files.ts';
import type { Project } from '../base/places.mjs';
import { clip } from '../base/text.ts';
import { clearAbandoned, listChecks } from '../proof/sides/leases.ts';
import { orphanedLedgers } from '../protocols/review/ledger.ts';
import { type FinishedRun, readFinishedRun } from '../run/store/finished-run.ts';
import { listRuns, type Run, runFolder } from '../run/store/runs.ts';
import { listBackups } from '../workspace/backup.ts';
import { removeFolder } from '../workspace/disk.ts';
import { openStore } from '../workspace/repository.ts';
import { listSnapshotFolders, releaseSnapshots, removeSnapshotFolder } from '../workspace/snapshot.ts';
import { unneededFiles } from '../workspace/store-objects.ts';
import { removeWorktrees } from '../workspace/worktrees.ts';
import { staleCaches } from './caches.ts';
import { changedAt, type Leftover, type Spared } from './leftover.ts';
import { onlyCopiesIn, revertedFilesIn, unsavedWorkOf } from './only-copies.ts';
import { unappliedFix, unmergedWork } from './unmerged.ts';

interface Leftovers {
  leftovers: Leftover[];
  spared: Spared[];
}

/** What can go, and what must stay. Runs and proofs can go once they are older than `before`. */
export async function findLeftovers(project: Project, before: Date): Promise<Leftovers> {
  // A run or check is on record before its folders exist, so with the folders listed first none can look ownerless.
  const holders = listFolder(join(project.state, 'worktrees'));
  const snapshots = listSnapshotFolders(project);
  const checks = new Map(listChecks(project).map(({ holder, running }) => [holder, running]));
  const runs = listRuns(project).map(readRun);

  const spared = new Map(runs.flatMap(({ run, whySpared }) => (whySpared ? [[run.id, whySpared] as const] : [])));
  for (const [holder, running] of checks) if (running) spared.set(holder, 'Its check is still running.');
  for (const holder of holders.filter((each) => !spared.has(each) && !checks.has(each))) {
    const reason = await unmergedWork(project, holder, runs.find(({ run }) => run.id === holder)?.finished);
    if (reason) spared.set(holder, reason);
  }

  const aged = runs.filter(({ run, finished }) => !spared.has(run.id) && finished && new Date(finished.ended) < before);
  // These have ended and named their trees, so they do not hold up the cleaning of the store.
  const onlyCopies: Spared[] = [];
  for (const { run, finished } of aged) {
    // A fix whose trees are gone cannot be applied either.
    const reason =
      unsavedWorkOf(run, finished) ??
      revertedFilesIn(runFolder(project, run.id)) ??
      (await unappliedFix(finished, run.state).catch(() => undefined));
    if (reason) onlyCopies.push({ name: run.id, reason });
  }
  const old = aged.filter(({ run }) => !onlyCopies.some(({ name }) => name === run.id));
  const backups: Leftover[] = [];
  for (const backup of listBackups(project).filter(({ folder }) => changedAt(folder) < before.getTime())) {
    const [name, reason] = [basename(backup.folder), await onlyCopiesIn(project, backup)];
    if (reason) onlyCopies.push({ name, reason });
    else backups.push({ kind: 'backup', name, paths: [backup.folder] });
  }
  // A proof does not name its run, nor does a ledger, so all stay that a spared run could have made.
  const proofsBefore = Math.min(
    before.getTime(),
    ...runs.filter(({ run }) => spared.has(run.id) || onlyCopies.some(({ name }) => name === run.id)).map(startOf),
  );
  // Only a finished run has named all its trees, so the store is left alone while anything is spared.
  const kept = runs.filter((each) => !old.includes(each)).map(({ run }) => run);
  const objects = spared.size === 0 ? await unneededObjects(project, kept, before) : [];
  return {
    spared: [...[...spared].map(([name, reason]) => ({ name, reason })), ...onlyCopies],
    leftovers: [
      ...holders
        .filter((holder) => !spared.has(holder))
        .map((holder) => worktrees(project, holder, checks.has(holder))),
      ...snapshots.filter((each) => !each.holders.some((id) => spared.has(id))).map((each) => snapshot(project, each)),
      ...old.map(({ run, finished }) => oldRun(project, run, finished as FinishedRun)),
      ...backups,
      ...listPaths(join(project.state, 'proofs'))
        .filter((path) => changedAt(path) < proofsBefore)
        .map((path): Leftover => ({ kind: 'proof', name: basename(path, '.json'), paths: [path] })),
      ...(await orphanedLedgers(project))
        .filter((path) => changedAt(path) < proofsBefore)
        .map((path): Leftover => ({ kind: 'ledger', name: basename(path, '.json'), paths: [path] })),
      ...objects,
      ...staleCaches(before),
    ],
  };
}

async function unneededObjects(project: Project, kept: readonly Run[], before: Date): Promise<Leftover[]> {
  const store = join(project.state, 'store.git');
  if (!existsSync(store)) return [];
  if (kept.length === 0) return [{ kind: 'store', name: 'git objects that no run needs', paths: [store] }];
  const records = kept.flatMap(({ state }) => listPaths(state));
  // A store that git cannot read keeps all that it has, and is no reason to clean nothing else.
  const look = (): Promise<string[]> => unneededFiles(openStore(project), records, before).catch(() => []);
  // Removing all else takes time, in which a new run may have taken up an old object.
  const remove = async (): Promise<void> => {
    for (const path of await look()) removeFolder(path);
  };
  const paths = await look();
  return paths.length > 0 ? [{ kind: 'store', name: 'git objects that no kept run needs', paths, remove }] : [];
}

function readRun(run: Run): { run: Run; finished?: FinishedRun; whySpared?: string } {
  try {
    const finished = readFinishedRun(run);
    return finished
      ? { run, finished }
      : { run, whySpared: `It is unfinished. \`conclave cancel ${run.id}\` ends it.` };
  } catch (error) {
    return { run, whySpared: explainError(error).problem };
  }
}

/** An id begins with its run's time in UTC, which even a damaged run can tell. */
const startOf = ({ run }: { run: Run }): number =>
  Date.parse(run.id.replace(/^(\d{4})(\d\d)(\d\d)-(\d\d)(\d\d)(\d\d).*/, '$1-$2-$3T$4:$5:$6Z')) || 0;

const oldRun = (project: Project, run: Run, { protocol, subject }: FinishedRun): Leftover => ({
  kind: 'run',
  name: `${run.id} ${protocol}: ${clip(subject, 40)}`,
  paths: [runFolder(project, run.id), run.state],
  async remove() {
    // The journal goes before the stored result, so that a kill on the way cannot make the run look unfinished.
    for (const path of [runFolder(project, run.id), run.journal, run.state]) removeFolder(path);
  },
});

const worktrees = (project: Project, holder: string, ofCheck: boolean): Leftover => ({
  kind: 'worktrees',
  name: holder,
  paths: [join(project.state, 'worktrees', holder)],
  remove: async () => (ofCheck ? clearAbandoned(project) : removeWorktrees(project, holder)),
});

const snapshot = (project: Project, { folder, holders }: { folder: string; holders: string[] }): Leftover => ({
  kind: 'snapshot',
  name: folder,
  paths: [folder],
  async remove() {
    for (const holder of holders) await releaseSnapshots(project, holder);
    await removeSnapshotFolder(project, folder);
  },
});
