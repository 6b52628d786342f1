// Holds this run's own changes against the plan's paths.

import { join } from 'node:path';
import { action, type Flow, note, question } from '../../run/flow.ts';
import { restorePaths } from '../../workspace/merge.ts';
import { writePatch } from '../../workspace/patches.ts';
import { captureTree, changedPaths, overlayTree } from '../../workspace/trees.ts';
import { sortChanges } from '../planning/plan/check.ts';
import { amend, guardPlan } from './lock.ts';
import type { Build } from './state.ts';

/** Has each stray file reverted or added to the plan. */
export function* handleStrays(name: string, build: Build): Flow<void> {
  yield* guardPlan(name, build);
  const { outside } = yield* changesOf(`${name}/changes`, build);
  if (outside.length === 0) return;
  const kept = yield* choose(`${name}/strays`, outside);
  const reverted = outside.filter((path) => !kept.includes(path));
  if (reverted.length > 0) yield* revert(name, build, reverted);
  const reason = 'Files outside its paths were changed while it was built, and kept.';
  if (kept.length > 0) yield* amend(`${name}/amend`, build, { reason, paths: kept });
  build.strays.push(...outside.map((path) => ({ path, fate: kept.includes(path) ? 'amended' : 'reverted' }) as const));
}

export const changesOf = (name: string, { file, base }: Build): Flow<ReturnType<typeof sortChanges>> =>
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
function* revert(name: string, build: Build, paths: string[]): Flow<void> {
  const patch = yield* savePatch(`${name}/patch`, build, `${name}-reverted.patch`, paths);
  yield* action(`${name}/revert`, ({ project }) => restorePaths(project, build.base, paths));
  yield* note(`${name}/reverted`, `Reverted. \`git apply\` brings it back from ${patch}.`);
}

/** Keeps what the run did to these files in its folder. */
export const savePatch = (name: string, { base }: Build, file: string, paths: string[]): Flow<string> =>
  action(name, async ({ project, folder }) => {
    const changed = await overlayTree(project, base, await captureTree(project), paths);
    await writePatch(project, base, changed, join(folder, file));
    return join(folder, file);
  });
