// Holds the run's own changes against the plan's paths.
import { join } from 'node:path';
import { action, type Flow, note, type Question, question } from '../../run/flow.ts';
import { backupText } from '../../workspace/backup.ts';
import { restorePaths } from '../../workspace/merge.ts';
import { writePatch } from '../../workspace/patches.ts';
import { overlayTree } from '../../workspace/trees.ts';
import { planAllows } from '../planning/plan/paths.ts';
import { amend } from './amendments.ts';
import { type Author, look } from './edits.ts';
import { type Build, unasked } from './state.ts';

const CHOICES = { revert: 'Put them back, and save a copy', amend: 'Keep them, and amend the plan' };

/** The changed files that the plan does not allow, and whose fate is still open. */
export function straysOf({ file, edits, strays }: Build, ...authors: Author[]): string[] {
  const allowed = planAllows(file.plan);
  const isLeft = (path: string): boolean => strays.some((stray) => stray.path === path && stray.fate === 'left');
  const isTheirs = (path: string): boolean => authors.some((author) => edits.authors.get(path) === author);
  return edits.changed.filter((path) => isTheirs(path) && !allowed(path) && !isLeft(path));
}

/** Has each stray file reverted or added to the plan. One that may be the user's own is never reverted unasked. */
export function* handleStrays(name: string, build: Build): Flow<void> {
  yield* settle(name, build, 'builder', {
    text: 'These files changed while builders were at work, outside the plan:',
    choices: CHOICES,
    ...unasked(build, 'revert'),
  });
  yield* settle(`${name}/unclaimed`, build, 'unknown', {
    text: 'These files changed outside the plan, and code cannot tell whether a builder or someone else wrote them:',
    choices: { leave: 'Leave them as they are', ...CHOICES },
    fallback: 'leave',
  });
}

function* settle(name: string, build: Build, author: Author, asked: Question): Flow<void> {
  const strays = straysOf(build, author);
  if (strays.length === 0) return;
  const { choice, kept } = yield* choose(`${name}/strays`, strays, asked);
  // An answer can take hours, in which the user may have committed these files or made them their own.
  yield* look(`${name}/answered`, build);
  const rest = straysOf(build, author).filter((path) => strays.includes(path) && !kept.includes(path));
  if (choice === 'revert' && rest.length > 0) {
    yield* savePatch(`${name}/patch`, build, `${name.replace('/', '-')}-reverted.patch`, rest);
    yield* revert(name, build, build.edits.base, rest);
  }
  const reason = 'Files outside its paths were changed while it was built, and kept.';
  if (kept.length > 0) yield* amend(`${name}/amend`, build, { reason, paths: kept });
  const fateOf = (path: string): Build['strays'][number]['fate'] => {
    if (kept.includes(path)) return 'amended';
    return choice === 'revert' ? 'reverted' : 'left';
  };
  const settled = strays.filter((path) => kept.includes(path) || rest.includes(path));
  build.strays.push(...settled.map((path) => ({ path, fate: fateOf(path) })));
}

/** Words that name none of the files are no reason to revert them all, so they are asked about again. */
function* choose(name: string, strays: string[], asked: Question): Flow<{ choice: string; kept: string[] }> {
  const text = [asked.text, ...strays].join('\n  ');
  const some = `${text}\nTo keep some and revert the rest, answer with the paths to keep, joined by commas.`;
  const answer = yield* question(name, { ...asked, text: some, open: true });
  const named = answer.split(/[,\n]/).flatMap((path) => path.trim() || []);
  const isChoice = Object.hasOwn(asked.choices ?? {}, answer);
  if (!isChoice && named.length > 0 && named.every((path) => strays.includes(path)))
    return { choice: 'revert', kept: named };
  const choice = isChoice ? answer : yield* question(`${name}-again`, { text, choices: asked.choices });
  return { choice, kept: choice === 'amend' ? strays : [] };
}

/** Puts files back as a tree has them, and tells the user how to undo that. */
export function* revert(name: string, build: Build, tree: string, paths: string[]): Flow<void> {
  const backup = yield* action(`${name}/revert`, ({ project, key }) => restorePaths(project, tree, paths, key));
  if (backup) yield* note(`${name}/reverted`, `Reverted. ${backupText(backup)}`);
  yield* look(`${name}/after-revert`, build);
}

/** Keeps what the run did to these files in its folder. */
export const savePatch = (name: string, { edits }: Build, file: string, paths: string[]): Flow<void> =>
  action(name, async ({ project, folder }) =>
    writePatch(project, edits.base, await overlayTree(project, edits.base, edits.tree, paths), join(folder, file)),
  );
