// Who changed what. Builders share the working tree with the user, with git and with other runs, so the run looks at
// it before and after each builder, and takes for its own only what it can tell that they wrote.
import type { Project } from '../../base/places.mjs';
import { isAmong, pathsBetween } from '../../change/worktree.ts';
import { type ActionContext, action, type Flow } from '../../run/flow.ts';
import { usersTree } from '../../run/steps.ts';
import { tryGit } from '../../workspace/git.ts';
import { readRefs } from '../../workspace/revisions.ts';
import { captureTree, overlayTree, resolveRevision } from '../../workspace/trees.ts';
import { isWorkflowFile } from '../planning/plan/file.ts';
import { planAllows } from '../planning/plan/paths.ts';
import { otherRunsWork } from './other-runs.ts';
import type { Build } from './state.ts';

/** `unknown` may be a builder's or the user's, or hold the work of both. */
export type Author = 'builder' | 'unknown' | 'other';

interface Look {
  tree: string;
  /** Null outside git, and before the first commit. */
  head: string | null;
  at: string;
}

export interface Edits extends Look {
  /** The working tree without this run's changes: as the run found it, with what others have changed since. */
  base: string;
  /** The same without what earlier runs built of this plan. Checks compare with it. */
  unbuilt: string;
  /** Those runs' files, and the tree that holds them as they were before. */
  earlier: { base: string; files: string[] };
  /** What differs from `base`. */
  changed: string[];
  authors: Map<string, Author>;
}

/** Who was at work in the tree since the last look. `named` are the files that they own to, if all of them said. */
export type Builders = { named: string[] | null } | null;

export function* firstLook(): Flow<Edits> {
  const tree = yield* usersTree('lock/base');
  const { head, at } = yield* action('lock/head', ({ project }) => whereHeadIs(project));
  const earlier = { base: tree, files: [] };
  return { tree, head, at, base: tree, unbuilt: tree, earlier, changed: [], authors: new Map() };
}

/** Brings `build.edits` up to date, and gives the files that have changed since the last look, others' aside. */
export function* look(name: string, build: Build, builders: Builders = null): Flow<string[]> {
  const { found, ...now } = yield* action(name, (context) => compareWithLastLook(context, build, builders));
  const authors = new Map([...build.edits.authors, ...found]);
  for (const [path, author] of authors) if (author !== 'other' && !now.changed.includes(path)) authors.delete(path);
  build.edits = { ...build.edits, ...now, authors };
  return found.flatMap(([path, author]) => (author === 'other' ? [] : path));
}

export const changedByOthers = ({ file, edits, strays }: Build): string[] =>
  [...edits.authors].flatMap(([path, author]) =>
    author === 'other' && !isWorkflowFile(file, path) && !strays.some((each) => each.path === path) ? path : [],
  );

const whereHeadIs = async (project: Project): Promise<Omit<Look, 'tree'>> => ({
  at: new Date().toISOString(),
  head: (await readRefs(project)).head,
});

type Comparison = Omit<Edits, 'earlier' | 'authors'> & { found: [path: string, author: Author][] };

async function compareWithLastLook(context: ActionContext, build: Build, builders: Builders): Promise<Comparison> {
  const { project } = context;
  const { edits, file } = build;
  const [{ head, at }, tree] = await Promise.all([whereHeadIs(project), captureTree(project)]);
  const between = async (from: string): Promise<string[]> =>
    (await pathsBetween(project, from, tree)).filter((path) => !isWorkflowFile(file, path));

  const commits = await newCommits(project, build, { head, at, tree });
  const fresh = (await between(edits.tree)).filter((path) => !commits.paths.includes(path));
  const authorOf = await authorsAmong(context, build, { tree, fresh, builders });
  const found = fresh.map((path): [string, Author] => [path, authorOf(path)]);
  const theirs = found.flatMap(([path, author]) => (author === 'other' ? path : []));
  const base = await overlayTree(project, commits.base, tree, theirs);
  const unbuilt = await overlayTree(project, base, edits.earlier.base, edits.earlier.files);
  found.push(...commits.paths.map((path): [string, Author] => [path, 'other']));
  return { tree, head, at, base, unbuilt, found, changed: await between(base) };
}

/**
 * The base with what has been committed since the last look, and the files in which that is all that happened. A commit
 * of the plan's own files that was made here holds the builders' work, and stays the run's.
 */
async function newCommits(
  project: Project,
  { edits, file }: Build,
  now: Look,
): Promise<{ base: string; paths: string[] }> {
  if (!now.head || now.head === edits.head) return { base: edits.base, paths: [] };
  const after = (await resolveRevision(project, now.head)).tree;
  const before = edits.head ? (await resolveRevision(project, edits.head)).tree : edits.base;
  const reflog = ['log', '-g', '--grep-reflog=^commit', `--since=${edits.at}`, '--format=', '--name-only', '-z'];
  const [committed, uncommittedThen, uncommittedNow, { stdout }] = await Promise.all([
    pathsBetween(project, before, after),
    pathsBetween(project, before, edits.base),
    pathsBetween(project, after, now.tree),
    tryGit(project.root, reflog),
  ]);
  const madeHere = new Set([...edits.changed, ...stdout.split('\0')]);
  const allowed = planAllows(file.plan);
  const theirs = committed.filter((path) => !(allowed(path) && madeHere.has(path)));
  // Where the user had uncommitted work, the base is its only copy.
  const replaced = theirs.filter((path) => !uncommittedThen.includes(path));
  return {
    base: await overlayTree(project, edits.base, after, replaced),
    paths: theirs.filter((path) => !uncommittedNow.includes(path) || !replaced.includes(path)),
  };
}

async function authorsAmong(
  context: ActionContext,
  { edits, file }: Build,
  { tree, fresh, builders }: { tree: string; fresh: string[]; builders: Builders },
): Promise<(path: string) => Author> {
  const allowed = planAllows(file.plan);
  const inDoubt = builders && !fresh.every(allowed);
  const others = inDoubt ? await otherRunsWork(context, { since: edits.at, tree }) : undefined;
  const staged = inDoubt ? await stagedFiles(context.project) : [];

  const byThisLook = (path: string): Author => {
    if (allowed(path)) return builders ? 'builder' : 'unknown';
    if (!builders) return 'other';
    if (builders.named && isAmong(builders.named, path)) return 'builder';
    if (others?.wrote(path)) return 'other';
    return builders.named || others?.atWork || staged.includes(path) ? 'unknown' : 'builder';
  };
  return (path) => {
    const [before = 'other', now] = [edits.authors.get(path), byThisLook(path)];
    return before === 'other' || before === now ? now : 'unknown';
  };
}

/** Builders stage nothing, but a merge that is not committed yet does. */
async function stagedFiles({ root, git }: Project): Promise<string[]> {
  if (!git) return [];
  const { stdout } = await tryGit(root, ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=no']);
  return stdout.split('\0').flatMap((entry) => (/^(\S |.U|U.|AA|DD) /.test(entry) ? entry.slice(3) : []));
}
