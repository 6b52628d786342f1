// Holds this run's own changes against the plan's paths.
import { action, type Flow, note, question } from '../../run/flow.ts';
import { restorePaths } from '../../workspace/merge.ts';
import { captureTree, changedPaths } from '../../workspace/trees.ts';
import { sortChanges } from '../planning/plan/check.ts';
import { amend, guardPlan } from './keep-lock.ts';
import { savePatch } from './patch.ts';
import type { Work } from './work.ts';

/** Has each stray file reverted or added to the plan. */
export function* holdToScope(name: string, work: Work): Flow<void> {
  yield* guardPlan(name, work);
  const { outside } = yield* changesOf(`${name}/changes`, work);
  if (outside.length === 0) return;
  const kept = yield* choose(`${name}/strays`, outside);
  const reverted = outside.filter((path) => !kept.includes(path));
  if (reverted.length > 0) yield* revert(name, work, reverted);
  const reason = 'Files outside its paths were changed while it was built, and kept.';
  if (kept.length > 0) yield* amend(`${name}/amend`, work, { reason, paths: kept });
  work.strays.push(...outside.map((path) => ({ path, fate: kept.includes(path) ? 'amended' : 'reverted' }) as const));
}

export const changesOf = (name: string, { file, base }: Work): Flow<ReturnType<typeof sortChanges>> =>
  action(name, async ({ project }) => sortChanges(file, await changedPaths(project, base, await captureTree(project))));

/** The files to keep. Words that name none of them are no reason to revert them all, so they are asked about again. */
function* choose(name: string, outside: string[]): Flow<string[]> {
  const text = `These files changed during the run, outside the plan:\n  ${outside.join('\n  ')}`;
  const choices = { revert: 'Put them back as they were when the run began', amend: 'Keep them, and amend the plan' };
  const some = `${text}\nTo keep only some, answer with their paths, joined by commas.`;
  const answer = yield* question(name, { text: some, choices, open: true, yes: 'revert' });
  const named = answer.split(/[,\n]/).flatMap((path) => path.trim() || []);
  const isChoice = answer === 'revert' || answer === 'amend';
  if (!isChoice && named.length > 0 && named.every((path) => outside.includes(path))) return named;
  const choice = isChoice ? answer : yield* question(`${name}-again`, { text, choices });
  return choice === 'amend' ? outside : [];
}

/** The patch is a step of its own, so that a repeat of the revert cannot replace it with an empty one. */
function* revert(name: string, work: Work, paths: string[]): Flow<void> {
  const patch = yield* savePatch(`${name}/patch`, work, `${name}-reverted.patch`, paths);
  yield* action(`${name}/revert`, ({ project }) => restorePaths(project, work.base, paths));
  yield* note(`${name}/reverted`, `Reverted. \`git apply\` brings it back from ${patch}.`);
}
