// The fixer's step. What it says is its account; what it changed is read from the tree.

import * as z from 'zod';
import type { Project } from '../../base/places.mjs';
import { filled, oneOf } from '../../base/schemas.ts';
import { layFrozen } from '../../proof/overlay.ts';
import { isTestPath } from '../../proof/rules/paths.ts';
import { someOf } from '../../report/gist.ts';
import { type AgentFailure, failureOf } from '../../run/agent.ts';
import { json } from '../../run/brief/answers.ts';
import { texts } from '../../run/brief/fields.ts';
import { action, agent, type Flow, note } from '../../run/flow.ts';
import { captureTree, diffTrees, overlayTree } from '../../workspace/trees.ts';
import { type Case, isHalt } from './case.ts';
import type { Gate } from './gate.ts';
import { replaceKeeping } from './in-place.ts';
import { isAmong } from './reproducer.ts';
import { pathsBetween } from './worktree.ts';

const accountSchema = z.object({
  outcome: oneOf(['changed', 'cannot']).describe('cannot: you found no honest fix, and left no edit'),
  summary: filled.describe(
    'one sentence on the whole change as it now stands, not its cause or its tests; or why you cannot',
  ),
  files: texts('each file that you changed'),
  trade_offs: z.string().optional().describe('one sentence on what else it changes or costs, if only "Nothing"'),
  prevention: z.string().optional().describe('a test, type or check that would stop this kind of bug'),
  size_reason: z.string().optional().describe('for a large fix: why no smaller one will do'),
  user_check: z.string().optional().describe('with no reproducer: the one check that only the user can make'),
});

type Account = z.infer<typeof accountSchema>;

export interface FixChange {
  /** The whole tree before and after this step, each with the reproducer as it was frozen. */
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

export interface Fix extends FixChange {
  account: Account | null;
  failure?: AgentFailure;
}

export interface FixOrder {
  bug: Case;
  gate: Gate;
  /** A worktree; without one, the user's own tree. */
  folder?: string;
  /** The earlier fixes of this run, and the ids of those that failed the gate. */
  earlier: readonly Fix[];
  refused: readonly string[];
  /** More changed lines than this, tests aside, need a reason. */
  maxLines?: number;
  continues?: string;
}

export function* makeFix(order: FixOrder, material: Record<string, unknown>): Flow<Fix> {
  const { folder, gate, maxLines, continues } = order;
  const before = yield* holdReproducer('before', order);
  const outcome = yield* agent('fixer', {
    role: 'fixer',
    task: 'debug/fix',
    values: { inPlace: !folder, reproduced: gate.reproducer !== null, again: order.earlier.length > 0, maxLines },
    material,
    answer: json(accountSchema, (account, { project }) => accountFaults(project, order, before, account)),
    workspace: folder === undefined ? undefined : { access: 'edit', folder },
    continues,
    until: isHalt,
  });
  const tree = yield* holdReproducer('after', order);
  const change = yield* action('change', ({ project }) => readFixChange(project, order, before, tree));
  if (outcome.ok) return { ...change, account: outcome.value };
  return { ...change, account: null, failure: failureOf(outcome) };
}

/** The tree where the fixer works, with the reproducer as it was frozen. In the user's tree it is really put there. */
export function* holdReproducer(name: string, { bug, gate, folder }: FixOrder): Flow<string> {
  const { tree, undone, kept } = yield* action(name, async (context) => {
    const { project } = context;
    const found = await captureTree(project, folder);
    const tree = await layFrozen(project, found, gate.reproducer?.frozen);
    if (tree === found) return { tree, undone: [], kept: null };
    const edited = await pathsBetween(project, bug.base, found);
    const undone = (await pathsBetween(project, found, tree)).filter((path) => edited.includes(path));
    return { tree, undone, kept: folder ? null : (await replaceKeeping(context, found, tree)).kept };
  });
  if (undone.length > 0) {
    const where = kept ? ` They are kept in ${kept}.` : '';
    yield* note(`${name}/notice`, `The reproducer is frozen, so edits to ${someOf(undone)} do not count.${where}`);
  }
  return tree;
}

export async function readFixChange(
  project: Project,
  { bug, gate, earlier }: Pick<FixOrder, 'bug' | 'gate' | 'earlier'>,
  before: string,
  tree: string,
): Promise<FixChange> {
  const touched = await pathsBetween(project, before, tree);
  const ours = [...(gate.reproducer?.frozen.paths ?? []), ...earlier.flatMap(({ files }) => files), ...touched];
  const id = await overlayTree(project, bug.base, tree, ours);
  const [files, patch] = await Promise.all([pathsBetween(project, bug.base, id), diffTrees(project, bug.base, id)]);
  return { before, after: tree, tree, touched, id, files, patch };
}

async function accountFaults(project: Project, order: FixOrder, before: string, account: Account): Promise<string[]> {
  if (account.outcome === 'cannot') return [];
  const tree = await layFrozen(project, await captureTree(project, order.folder), order.gate.reproducer?.frozen);
  const { id, touched } = await readFixChange(project, order, before, tree);
  if (!touched.some((path) => isAmong(account.files, path))) {
    return ['None of the files that you list has changed; edits to the frozen reproducer do not count. Make the fix.'];
  }
  if (order.refused.includes(id)) return ['This very diff has failed already. Make another, or answer "cannot".'];
  if (!order.maxLines || account.size_reason) return [];
  const paths = touched.filter((path) => !isTestPath(path));
  const lines = (await diffTrees(project, before, tree, { paths })).match(/^(?!\+\+\+ |--- )[+-]/gm)?.length ?? 0;
  return lines > order.maxLines ? [`The fix changes ${lines} lines. Make it smaller, or give a size_reason.`] : [];
}
