// What git ignored when a run began stays out of all that run's trees. An agent that rewrites .gitignore, or forces a
// file into the index, would otherwise put the user's database or notes into the patch, the briefs and the blackboard.
import { writeJson } from '../base/files.ts';
import { readOptional } from '../base/optional-file.mjs';
import { listed } from '../base/text.ts';
import { records } from './entries.ts';
import { ancestors } from './paths.ts';
import type { Repository } from './repository.ts';

let run: { root: string; record: string } | undefined;
const exposed = new Set<string>();

/** For a process that serves one run. The run's first capture of `root` writes the `record`. */
export function keepIgnoring(root: string, record: string): void {
  run = { root, record };
}

/** What git ignores now. A folder's path ends in a slash. `excludes` are flags for `ls-files`. */
export const listIgnored = async (checkout: Repository, excludes: readonly string[] = []): Promise<string[]> =>
  records(
    await checkout.text(['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory', ...excludes]),
  );

/** The files and folders that git ignored in this checkout when the run began. */
export async function ignoredAtStart(checkout: Repository, excludes: readonly string[] = []): Promise<Set<string>> {
  if (checkout.folder !== run?.root) return new Set();
  const recorded = readOptional(run.record);
  if (recorded) return new Set(JSON.parse(recorded));
  const found = (await listIgnored(checkout, excludes)).map((path) => path.replace(/\/$/, ''));
  // Git also lists a folder that merely holds nothing but ignored things, and an agent may well add source to that.
  const parents = new Set(found.flatMap(ancestors));
  const paths = found.filter((path) => !parents.has(path) && !path.split('/').includes('.conclave'));
  writeJson(run.record, paths);
  return new Set(paths);
}

/** For a path that git would now take in: the ignored file or folder that keeps it out, if any. */
export function keptOutBy(ignored: ReadonlySet<string>, path: string): string | undefined {
  const entry = ignored.size > 0 ? [...ancestors(path), path].find((each) => ignored.has(each)) : undefined;
  if (entry) exposed.add(entry);
  return entry;
}

export const exposedNotice = (): string | undefined =>
  exposed.size > 0
    ? `Git no longer ignores ${listed([...exposed].sort())}, as it did when this run began. That stays out of the run's diffs and patches; check your .gitignore and index before you commit.`
    : undefined;
