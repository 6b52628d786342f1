// The change under review, in parts that a seat can read whole.
import { badInput } from '../../base/errors.ts';
import type { Project } from '../../base/places.mjs';
import { git } from '../../workspace/git.ts';
import type { Snapshot } from '../../workspace/snapshot.ts';
import { changedPaths, diffTrees, mergeBase, resolveRevision } from '../../workspace/trees.ts';

const PART_CHARACTERS = 60_000;
const MAX_PARTS = 40;

export interface Change {
  baseTree: string;
  paths: string[];
  /** The subjects of the branch's commits, which say what it is for. */
  commits: string[];
  parts: string[];
}

/** The snapshot against HEAD or, given a revision, against the point where HEAD left it. */
export async function readChange(project: Project, snapshot: Snapshot, revision: string | null): Promise<Change> {
  const base = await (revision ? mergeBase(project, revision) : resolveRevision(project, 'HEAD'));
  const paths = (await changedPaths(project, base.tree, snapshot.tree)).map(({ path }) => path);
  if (paths.length === 0) {
    const problem = revision
      ? `Nothing has changed since this branch left ${revision}.`
      : 'There is no uncommitted work.';
    throw badInput(problem, 'To review a branch, check it out and name the branch that it will join: `--diff main`.');
  }
  const parts = splitDiff(await diffTrees(project, base.tree, snapshot.tree), PART_CHARACTERS);
  if (parts.length > MAX_PARTS) {
    const problem = `The diff needs ${parts.length} parts of ${PART_CHARACTERS} characters, and the limit is ${MAX_PARTS}.`;
    throw badInput(problem, 'Review fewer commits at a time, or leave generated files out of the change.');
  }
  const log = await git(snapshot.folder, ['log', '-50', '--format=%s', `${base.commit}..HEAD`]);
  return { baseTree: base.tree, paths, commits: log.split('\n').filter(Boolean), parts };
}

/** Splits between files if it can, else between hunks, else between lines. Each piece repeats its file's header. */
export function splitDiff(diff: string, limit: number): string[] {
  const pieces = diff.split(/^(?=diff --git )/m).flatMap((file) => {
    const [header = '', ...hunks] = file.split(/^(?=@@ )/m);
    if (file.length <= limit || hunks.length === 0) return file;
    const room = Math.max(1, limit - header.length);
    const small = hunks.flatMap((hunk) => (hunk.length <= room ? hunk : pack(slices(hunk, room), room)));
    return pack(small, room).map((body) => header + body);
  });
  return pack(pieces, limit);
}

const slices = (text: string, room: number): string[] => text.match(new RegExp(`[^\\n]{0,${room - 1}}[^]`, 'g')) ?? [];

function pack(pieces: readonly string[], limit: number): string[] {
  const packed: string[] = [];
  for (const piece of pieces) {
    const last = packed.at(-1);
    if (last !== undefined && last.length + piece.length <= limit) packed[packed.length - 1] = last + piece;
    else packed.push(piece);
  }
  return packed;
}
