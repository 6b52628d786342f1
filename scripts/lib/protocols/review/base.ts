// What a change is held against, and what that base says about how to review it.
import { posix } from 'node:path';
import { badInput } from '../../base/errors.ts';
import { asText } from '../../base/files.ts';
import { distinct, distinctBy } from '../../base/lists.ts';
import type { Project } from '../../base/places.mjs';
import { clip, oneLine, shellWord } from '../../base/text.ts';
import { constraintsIn, contextSchema } from '../../blackboard/context.ts';
import { jsonBlocks } from '../../evidence/json-block.ts';
import { git, tryGit } from '../../workspace/git.ts';
import { ancestors } from '../../workspace/paths.ts';
import { mergeBase, type Revision, readFiles, resolveRevision } from '../../workspace/trees.ts';
import type { Change } from './change.ts';

const RULE_FILES = ['AGENTS.md', 'CLAUDE.md', '.claude/CLAUDE.md'];
const SHARED_CONSTRAINTS = '.conclave/constraints.txt';
const CONTEXT = '.conclave/blackboard/context.json';
const MAX_RULE_CHARACTERS = 24_000;

/** HEAD or, given a revision, the point where HEAD left it, with the subjects of the commits since. */
export async function findBase(project: Project, revision: string | null): Promise<Revision & { commits: string[] }> {
  if (!revision || !project.git) return { ...(await resolveRevision(project, revision ?? 'HEAD')), commits: [] };
  const succeeds = async (...args: string[]): Promise<boolean> => (await tryGit(project.root, args)).code === 0;
  const exists = (name: string): Promise<boolean> => succeeds('rev-parse', '-q', '--verify', '--end-of-options', name);
  // A checkout in CI has the base branch only as the remote's.
  const name = !(await exists(revision)) && (await exists(`origin/${revision}`)) ? `origin/${revision}` : revision;
  const base = await mergeBase(project, name).catch(async (error: unknown) => {
    const isShallow = (await git(project.root, ['rev-parse', '--is-shallow-repository'])) === 'true';
    throw isShallow ? await tooShallow(project, revision, await exists(name)) : error;
  });
  const log = await git(project.root, ['log', '-50', '--format=%s', `${base.commit}..HEAD`]);
  return { ...base, commits: log.split('\n').filter(Boolean) };
}

async function tooShallow(project: Project, revision: string, isKnown: boolean): Promise<Error> {
  const remotes = (await git(project.root, ['remote'])).split('\n');
  const remote = remotes.find((name) => revision.startsWith(`${name}/`)) ?? 'origin';
  const branch = revision.replace(/[~^@].*/, '').replace(`${remote}/`, '');
  const isCommit = /^[\da-f]{7,64}$/.test(branch);
  const wanted = isCommit ? `+refs/heads/*:refs/remotes/${remote}/*` : `+${branch}:refs/remotes/${remote}/${branch}`;
  const refspec = isKnown || ['', 'HEAD'].includes(branch) ? [] : [wanted];
  return badInput(
    `This checkout is shallow, and lacks the commit where HEAD left ${revision}.`,
    `Run \`${['git', 'fetch', '--unshallow', remote, ...refspec].map(shellWord).join(' ')}\`. With actions/checkout, set \`fetch-depth: 0\`.`,
  );
}

/** The rule files at the root and above each changed file. A change must not write the rules that it is judged by. */
export async function readRules(project: Project, { base, paths }: Change): Promise<string> {
  const folders = distinct(['.', ...paths.flatMap(ancestors)]);
  const wanted = folders.flatMap((folder) => RULE_FILES.map((name) => posix.join(folder, name)));
  const texts = [...(await readFiles(project, base, wanted))].map(([path, bytes]) => ({ path, text: asText(bytes) }));
  let room = MAX_RULE_CHARACTERS;
  const shortestFirst = distinctBy(texts, ({ text }) => text).sort((a, b) => a.text.length - b.text.length);
  const sections = shortestFirst.map(({ path, text }, at) => {
    const shown = clip(text, Math.max(1, Math.floor(room / (shortestFirst.length - at))));
    room -= shown.length;
    return `From ${path}, as it was before the change:\n\n${shown}`;
  });
  return sections.join('\n\n');
}

/** The blackboard's constraints. Those that the project commits count as the base has them. */
export async function readConstraints(project: Project, change: Change, current: readonly string[]): Promise<string[]> {
  const committed = async (tree: string): Promise<string[]> => {
    const files = await readFiles(project, tree, [SHARED_CONSTRAINTS, CONTEXT]);
    const [lines = '', context = ''] = [SHARED_CONSTRAINTS, CONTEXT].map((path) =>
      asText(files.get(path) ?? Buffer.of()),
    );
    const stored = contextSchema.safeParse(jsonBlocks(context)[0]).data;
    return [...lines.split('\n'), ...(stored ? constraintsIn(stored) : [])].flatMap((line) => oneLine(line) || []);
  };
  const [before, after] = await Promise.all([committed(change.base), committed(change.tree)]);
  return [...before, ...current.filter((each) => !after.includes(oneLine(each)))];
}
