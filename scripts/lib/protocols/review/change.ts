// The change under review: what of it the seats are shown, in parts that they can read whole, and what they are not.
import { isUtf8 } from 'node:buffer';
import { badInput } from '../../base/errors.ts';
import { distinct } from '../../base/lists.ts';
import type { Project } from '../../base/places.mjs';
import { decode } from '../../base/text.ts';
import { someOf } from '../../report/gist.ts';
import { openStore, withScratch } from '../../workspace/repository.ts';
import { changedPaths, overlayTree, readFiles, writeFiles } from '../../workspace/trees.ts';
import { filesOf, parseDiff, splitDiff } from './diff.ts';
import { excluder, isBinary, readMarks, type Unread, whyUnreadByContent, whyUnreadByName } from './unread.ts';

const PART_CHARACTERS = 60_000;
const MAX_PARTS = 40;

export interface Change {
  base: string;
  tree: string;
  /** The changed files that seats read, now or in an earlier review. */
  paths: string[];
  unread: Unread[];
  /** The base with those files alone changed, all as UTF-8. It stays the same when only an unread file changes. */
  readable: string;
  /** Their whole diff. */
  patch: string;
  /** What has changed since the last complete review. Null if there was none. */
  increment: string | null;
  /** What is sent: the increment, or else the whole diff. */
  parts: string[];
}

interface ChangeRequest {
  base: string;
  tree: string;
  /** Only these files belong to the change. */
  paths?: readonly string[];
  /** Files that the review itself writes, which do not. */
  outputs?: readonly string[];
  exclude?: readonly string[];
  /** The `patch` of the last complete review. */
  reviewed?: string;
}

export async function readChange(project: Project, request: ChangeRequest): Promise<Change> {
  const { base, tree, reviewed } = request;
  const { paths, unread, before, after } = await sortFiles(project, request);
  const patch = await diff(project, before, after);
  const since = reviewed && patch ? await diffSince(project, reviewed, { before, after, unread }) : null;
  // When most of the reviewed work has been thrown away, its removal is not worth reading.
  const increment = since !== null && since.length <= 2 * patch.length ? since : null;
  const parts = splitDiff(increment ?? patch, PART_CHARACTERS);
  return { base, tree, paths, unread, readable: after, patch, increment, parts };
}

/** Parts the changed files into those to read and the rest, and gives two trees that differ in the former alone. */
async function sortFiles(
  project: Project,
  { base, tree, paths: only, exclude = [], outputs = [] }: ChangeRequest,
): Promise<Pick<Change, 'paths' | 'unread'> & { before: string; after: string }> {
  const changed = (await pathsBetween(project, base, tree)).filter(
    (path) => (only?.includes(path) ?? true) && !outputs.includes(path),
  );
  const marks = await readMarks(project, base, changed);
  const isExcluded = excluder(exclude);
  const reasons = new Map<string, string | undefined>();
  const left = (): string[] => changed.filter((path) => !reasons.get(path));
  for (const path of changed)
    reasons.set(path, isExcluded(path) ? 'excluded' : whyUnreadByName(path, marks.get(path) ?? {}));
  const [old, now] = await Promise.all([readFiles(project, base, left()), readFiles(project, tree, left())]);
  for (const path of left())
    reasons.set(path, whyUnreadByContent(path, marks.get(path) ?? {}, old.get(path), now.get(path)));

  const before = await asUtf8(project, base, left(), old);
  const after = await asUtf8(project, await overlayTree(project, base, tree, left()), left(), now);
  const paths = await pathsBetween(project, before, after);
  const shown = new Set(paths);
  const unread = changed.flatMap((path) =>
    shown.has(path) ? [] : { path, reason: reasons.get(path) ?? 'only its encoding changed' },
  );
  return { paths, unread, before, after };
}

/** So that a file in another encoding, or with a stray NUL, shows its lines. */
async function asUtf8(project: Project, tree: string, paths: string[], files: Map<string, Buffer>): Promise<string> {
  const recoded = paths.flatMap((path): [string, string][] => {
    const bytes = files.get(path);
    if (!bytes || (isUtf8(bytes) && !bytes.includes(0))) return [];
    return [[path, isBinary(path, bytes) ? '(binary)\n' : decode(bytes).replaceAll('\0', '␀')]];
  });
  return recoded.length > 0 ? writeFiles(project, tree, new Map(recoded)) : tree;
}

/**
 * Lays the reviewed patch over today's base, so that a rebase brings in nothing of other people's. A file whose patch
 * no longer applies counts as never read.
 */
async function diffSince(
  project: Project,
  reviewed: string,
  { before, after, unread }: { before: string; after: string; unread: readonly Unread[] },
): Promise<string> {
  const store = openStore(project);
  const seen = await withScratch(store, async (index) => {
    const draft = store.with({ GIT_INDEX_FILE: index });
    const applies = async (patch: string): Promise<boolean> =>
      (await draft.attempt(['apply', '--cached', '--whitespace=nowarn'], patch)).code === 0;
    await draft.text(['read-tree', before]);
    if (!(await applies(reviewed))) for (const file of filesOf(reviewed)) await applies(file);
    return draft.text(['write-tree', '--missing-ok']);
  });
  const skipped = unread.map(({ path }) => path);
  return diff(project, await overlayTree(project, seen, after, skipped), after);
}

const diff = async (project: Project, from: string, to: string): Promise<string> =>
  (await openStore(project).bytes(['diff-tree', '-r', '-p', '-M', '--text', from, to])).toString();

export const pathsBetween = async (project: Project, from: string, to: string): Promise<string[]> =>
  (await changedPaths(project, from, to)).map(({ path }) => path);

export const pathsIn = (part: string): string[] => distinct(parseDiff(part).map(({ path }) => path));

export const isTooLarge = ({ parts }: Change): boolean => parts.length > MAX_PARTS;

export function refuseIfTooLarge(change: Change): void {
  if (!isTooLarge(change)) return;
  const largest = filesOf(change.patch)
    .sort((a, b) => b.length - a.length)
    .slice(0, 3)
    .flatMap(pathsIn);
  throw badInput(
    `The diff needs ${change.parts.length} parts of ${PART_CHARACTERS} characters, and the limit is ${MAX_PARTS}.`,
    `Review fewer commits at a time, or leave files out with --exclude. The largest: ${someOf(largest)}.`,
  );
}
