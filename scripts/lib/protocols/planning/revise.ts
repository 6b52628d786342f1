// Changes a locked plan in a sentence: one role rewrites it, code checks that, and the user confirms the difference.
import { join } from 'node:path';
import { EXIT } from '../../base/errors.ts';
import { writeText } from '../../base/files.ts';
import { blocks, list, section, text } from '../../report/document.ts';
import { json } from '../../run/brief/answers.ts';
import { action, budget, type Flow, question } from '../../run/flow.ts';
import { findPlayers, type Players } from '../../run/players.ts';
import type { Conclusion } from '../../run/protocol.ts';
import { recall, remember, snapshot as takeSnapshot } from '../../run/steps.ts';
import { fitOf } from './fit.ts';
import { amendPlan } from './plan/amend.ts';
import { alertBuild } from './plan/builds.ts';
import { featureOf, openPlan, type PlanFile, planForModels, unescaped } from './plan/file.ts';
import { canonical } from './plan/items.ts';
import { changesBetween, describeChange, hashesOf, lockOf, taskChanges, taskLines } from './plan/lock.ts';
import { listedUnder, PROSE_LISTS, type Rewrite, rewriteFaults, rewriteSchema, rewritten } from './rewrite.ts';
import { askRole, showing } from './roles.ts';

export interface Revision {
  outcome: 'revised' | 'rejected' | 'unchanged' | 'failed';
  message: string;
  /** As it now stands. */
  file: PlanFile;
  /** What was proposed, in words. */
  changes: string[];
}

interface Revisers {
  players: Players;
  constraints: string[];
  timeout?: number;
}

/** Nothing but the user's own answer confirms it: not `--yes`, and not their absence. */
export function* revisePlan(file: PlanFile, change: string, { constraints, ...rest }: Revisers): Flow<Revision> {
  yield* budget('calls', 1);
  const material = { 'What to change': change, Constraints: constraints, 'The plan': planForModels(file) };
  const context = { ...rest, material, snapshot: yield* takeSnapshot('snapshot') };
  const { stores } = yield* action('fit', ({ project }) => fitOf(project, context.snapshot.tree, change));
  const hasData = stores || listedUnder(file, PROSE_LISTS['data change']).length > 0;
  const shown = hasData ? rewriteSchema : rewriteSchema.omit({ data_changes: true });
  const answer = showing(
    shown,
    json(rewriteSchema, (rewrite) => rewriteFaults(file, rewrite)),
  );
  const { value: rewrite, failure } = yield* askRole('architect', context, 'architect', { task: 'revision', answer });
  const left = (outcome: Revision['outcome'], why: string, changes: string[] = []): Revision => {
    return { outcome, file, changes, message: `${why} ${file.path} stays as it was.` };
  };
  if (!rewrite) return left('failed', `The architect gave no revision (${failure}).`);

  const draft = rewritten(file, rewrite);
  const unlocked = [...taskChanges(taskLines(file.plan), taskLines(draft.plan)), ...proseChanges(file, draft, rewrite)];
  const locked = changesBetween(lockOf(file.plan), lockOf(draft.plan)).map(describeChange);
  const changes = [...locked, ...unlocked].map((each) => unescaped(file, each));
  if (changes.length === 0) return left('unchanged', 'The architect found nothing to change.');
  const saved = yield* action('draft', ({ folder, key }) => save(folder, key, draft));
  const choice = yield* question('confirm', {
    text: [`Revise ${file.path}?`, ...changes, `The whole draft: ${saved}`].join('\n'),
    choices: { amend: 'Lock the revised plan, and record this as an amendment', keep: 'Keep the plan as it is' },
  });
  if (choice !== 'amend') return left('rejected', 'The revision was not confirmed.', changes);

  // The user may have edited the plan while they read. Their text is saved, and their lock is never written over.
  const { current, replaced } = yield* action('replaced', ({ project, folder, key }) => {
    const current = openPlan(join(project.root, file.path));
    return { current, replaced: save(folder, key, current) };
  });
  if (changesBetween(lockOf(file.plan), lockOf(current.plan)).length > 0) {
    return left('failed', 'Its lock was changed while the revision waited, so ask for that again.', changes);
  }
  const amendment = { reason: change, changes: unlocked };
  const revised = yield* action('write', ({ run, key }) =>
    amendPlan(rewritten(current, rewrite), lockOf(current.plan), amendment, { run, key }),
  );
  const message = `${file.path} is locked again. The text that it had is in ${replaced}.`;
  return { outcome: 'revised', file: revised, changes, message };
}

/** Names the file for its step: `revision-1-draft.md`. */
function save(folder: string, key: string, { text }: PlanFile): string {
  const path = join(folder, `${key.split('/').slice(1).join('-')}.md`);
  writeText(path, text, { durable: true });
  return path;
}

/** What comes and goes outside the lock, among the things that the user would be agreeing to. */
function proseChanges(file: PlanFile, draft: PlanFile, { decision }: Rewrite): string[] {
  const lists = Object.entries(PROSE_LISTS).flatMap(([name, title]) => {
    const [before, after] = [listedUnder(file, title), listedUnder(draft, title)];
    return [
      ...before.flatMap((item) => (after.includes(item) ? [] : `Removed ${name}: ${item}`)),
      ...after.flatMap((item) => (before.includes(item) ? [] : `Added ${name}: ${item}`)),
    ];
  });
  const sameApproach = canonical(unescaped(file, file.text)).includes(canonical(decision));
  return sameApproach ? lists : [`New approach: ${decision}`, ...lists];
}

export interface RevisionInput {
  /** Its lock was verified before the run was made. */
  file: PlanFile;
  change: string | null;
  seats?: string[];
  timeout?: number;
}

const HEADLINES = {
  revised: 'Revised',
  rejected: 'Not revised',
  unchanged: 'Nothing to revise',
  failed: 'Not revised',
};
const EXIT_CODES = { revised: EXIT.done, unchanged: EXIT.done, rejected: EXIT.checkFailed, failed: EXIT.noResult };

/** A run that does nothing else: `planning FEATURE --revise`. */
export function* revisionRun({ file, seats, timeout, ...input }: RevisionInput): Flow<Conclusion> {
  const feature = featureOf(file);
  const change = input.change ?? (yield* question('change', { text: `What should change in ${file.path}?` }));
  const { constraints } = yield* recall('memory', { skill: 'planning', task: `${feature}: ${change}` });
  const players = yield* findPlayers('cast', { seats });
  const { outcome, message, changes, file: now } = yield* revisePlan(file, change, { players, constraints, timeout });

  const headline = `${HEADLINES[outcome]}: ${feature}`;
  yield* remember('remember', { status: outcome, decision: `${headline}. ${change}` });
  const revised = outcome === 'revised';
  if (revised) yield* action('alert', () => alertBuild(now));
  const next = revised && `\`/implement ${feature}\` builds what is missing, and a running build takes it up.`;
  const [before, after] = [lockOf(file.plan), lockOf(now.plan)];
  return {
    result: {
      ...{ feature, outcome, plan: file.path, scope_hash: hashesOf(after).scope_hash },
      must_haves: now.plan.mustHaves.map(({ id, text }) => ({
        id,
        requirement: requirementIn(now, text),
        status: 'locked',
      })),
      changes: changesBetween(before, after),
    },
    report: {
      kind: 'Revision',
      subject: change,
      verdict: { headline, tone: revised ? 'good' : 'warn', blocks: blocks(text(message), text(next)) },
      sections: section(revised ? 'Changes' : 'Proposed', list(changes)),
    },
    outcome,
    exitCode: EXIT_CODES[outcome],
  };
}

const requirementIn = (file: PlanFile, text: string): string =>
  unescaped(file, text).replace(/^\[M\d+\] | — BECAUSE .*/g, '');
