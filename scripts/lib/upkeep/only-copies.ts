// What `clean` must leave, because nothing else holds it.
import { join } from 'node:path';
import { listFolder } from '../base/files.ts';
import type { Project } from '../base/places.mjs';
import { someOf } from '../report/gist.ts';
import type { FinishedRun } from '../run/store/finished-run.ts';
import type { Run } from '../run/store/runs.ts';
import { type Backup, copyIn } from '../workspace/backup.ts';
import { readDiskFile } from '../workspace/disk.ts';
import { git } from '../workspace/git.ts';

/** What a run keeps in its own folder: a plan that it replaced and, from earlier releases, the files that it reverted. */
const REVERTED = /^kept$|-reverted\.patch$|-edited-plan\.md$|^replaced\.md$/;

export function revertedFilesIn(runFolder: string): string | undefined {
  const names = listFolder(runFolder).filter((name) => REVERTED.test(name));
  if (names.length === 0) return undefined;
  return `It may hold the only copy of what it replaced, in ${someOf(names)}.\nTo give that up, delete it from ${runFolder}`;
}

export const unsavedWorkOf = (run: Run, finished?: FinishedRun): string | undefined =>
  finished?.unsaved && `${finished.unsaved.join('\n')}\nTo give that up, delete ${run.state}`;

/** Says which of a backup's files neither the user's tree nor their history has, if any. */
export async function onlyCopiesIn(project: Project, { folder, paths, restore }: Backup): Promise<string | undefined> {
  const bytesAt = (file: string): Buffer | undefined => readDiskFile(file)?.bytes;
  const differing = paths.filter((path) => {
    const [saved, present] = [bytesAt(copyIn(folder, path)), bytesAt(join(project.root, path))];
    return saved && !present?.equals(saved);
  });
  const files = [];
  for (const path of differing) {
    const input = bytesAt(copyIn(folder, path));
    files.push({ path, id: await git(project.root, ['hash-object', '--stdin'], { input, settings: {} }) });
  }
  const only = await uncommitted(project, files);
  if (only.length === 0) return undefined;
  return `It holds the only copy of ${someOf(only)}. \`${restore}\` puts it back.\nTo give it up, delete ${folder}`;
}

/** The paths of those files that no branch, tag or stash holds. An object that is merely there may be collected. */
export async function uncommitted(project: Project, files: readonly { path: string; id: string }[]): Promise<string[]> {
  if (files.length === 0 || !project.git) return files.map(({ path }) => path);
  const history = await git(
    project.root,
    ['log', '--all', '--full-history', '-m', '--raw', '--no-abbrev', '--no-renames', '--format=', '--stdin'],
    { input: `--\n${files.map(({ path }) => `:(literal)${path}\n`).join('')}` },
  );
  return files.filter(({ id }) => !history.includes(id)).map(({ path }) => path);
}
