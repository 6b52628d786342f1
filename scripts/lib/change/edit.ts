// An agent's edit. What it says is its account; what it changed is read from the files.
import type { Project } from '../base/places.mjs';
import { layFrozen } from '../proof/overlay.ts';
import { isTestPath } from '../proof/rules/paths.ts';
import type { Frozen } from '../proof/types.ts';
import { someOf } from '../report/gist.ts';
import type { AgentOutcome, AgentStep } from '../run/agent.ts';
import { action, agent, type Flow, note } from '../run/flow.ts';
import { backupText } from '../workspace/backup.ts';
import { captureTree, diffTrees, overlayTree } from '../workspace/trees.ts';
import { agentsTree } from '../workspace/worktree-record.ts';
import { replaceInPlace } from './in-place.ts';
import { openWorktree, pathsBetween } from './worktree.ts';

export interface EditTask {
  /** The tree as the run found it. */
  base: string;
  /** A worktree; without one, the user's own tree. */
  folder?: string;
  /** A seat never touches the user's tree: it edits a copy, and its work is then merged. */
  bySeat?: boolean;
  /** Edits to these files do not count. */
  frozen?: Frozen;
  /** The files that earlier edits of the run have changed there. */
  earlier?: readonly string[];
  /** The tree that the change is counted from; by default, whatever is there as the agent starts. */
  start?: string;
}

export interface Change {
  /** The whole tree before and after the edit, each with the reproducer as it was frozen. */
  before: string;
  after: string;
  /** What differs between those two. */
  touched: string[];
  /** The tree to check: `after`, and whatever the user has edited since. */
  tree: string;
  /** The base with this run's edits alone. Equal diffs have equal ids. */
  id: string;
  files: string[];
  patch: string;
}

/** Has an agent edit, and reads what it changed. `stepFor` is given a way to read that while the answer is checked. */
export function* edit<Account>(
  name: string,
  task: EditTask,
  stepFor: (changeSoFar: (project: Project) => Promise<Change>) => AgentStep<Account>,
): Flow<{ change: Change; outcome: AgentOutcome<Account> }> {
  const { frozen, bySeat } = task;
  const before = task.start ?? (yield* holdFrozen('before', task));
  const copy = bySeat && !task.folder ? yield* openWorktree('worktree', name, before) : undefined;
  const folder = task.folder ?? copy;
  const step = stepFor(async (project) =>
    readChange(project, task, before, await layFrozen(project, await captureTree(project, folder), frozen)),
  );
  const outcome = yield* agent(name, { ...step, workspace: folder ? { access: 'edit', folder } : undefined });
  if (copy) yield* bringIn(copy, before, frozen);
  const after = yield* holdFrozen('after', task, { asAgentLeftIt: true });
  return { outcome, change: yield* action('change', ({ project }) => readChange(project, task, before, after)) };
}

function* bringIn(copy: string, before: string, frozen?: Frozen): Flow<void> {
  const { done } = yield* action('merge', async (context) =>
    replaceInPlace(context, before, await layFrozen(context.project, await captureTree(context.project, copy), frozen)),
  );
  if (!done) yield* note('merge/notice', 'The edit clashes with yours of the same time, so it is left out.');
}

/** The tree where the agent works, with the reproducer as it was frozen. In the user's tree it is really put there. */
export function* holdFrozen(
  name: string,
  { base, folder, frozen }: EditTask,
  { asAgentLeftIt = false } = {},
): Flow<string> {
  const { tree, undone, backup } = yield* action(name, async (context) => {
    const { project } = context;
    const left = asAgentLeftIt && folder ? agentsTree(folder) : undefined;
    const found = left?.tree ?? (await captureTree(project, folder));
    const tree = await layFrozen(project, found, frozen);
    if (tree === found) return { tree, undone: [], backup: null };
    const edited = await pathsBetween(project, base, found);
    const undone = (await pathsBetween(project, found, tree)).filter((path) => edited.includes(path));
    return { tree, undone, backup: folder ? null : (await replaceInPlace(context, found, tree)).backup };
  });
  if (undone.length > 0) {
    const where = backup ? ` ${backupText(backup)}` : '';
    yield* note(`${name}/notice`, `The reproducer is frozen, so edits to ${someOf(undone)} do not count.${where}`);
  }
  return tree;
}

export async function readChange(project: Project, task: EditTask, before: string, tree: string): Promise<Change> {
  const { base, frozen, earlier = [] } = task;
  const touched = await pathsBetween(project, before, tree);
  const id = await overlayTree(project, base, tree, [...(frozen?.paths ?? []), ...earlier, ...touched]);
  const [files, patch] = await Promise.all([pathsBetween(project, base, id), diffTrees(project, base, id)]);
  return { before, after: tree, tree, touched, id, files, patch };
}

/** An edit's diff, tests aside. */
export const sourceDiff = (project: Project, { before, after, touched }: Change, context?: number): Promise<string> =>
  diffTrees(project, before, after, { paths: touched.filter((path) => !isTestPath(path)), context });

/** The lines that a diff adds and removes. */
export const linesIn = (diff: string): number => diff.match(/^(?!\+\+\+ |--- )[+-]/gm)?.length ?? 0;
