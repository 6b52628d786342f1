// A fix that memory holds for this very failure. It is proven before it touches the user's tree, and takes no model.

import type { Project } from '../../base/places.mjs';
import type { Match } from '../../blackboard/search/search.ts';
import { provenFix } from '../../blackboard/search/verdict.ts';
import { bugSchema } from '../../blackboard/shapes.ts';
import { recordOutcome } from '../../blackboard/store.ts';
import { approveCommands } from '../../change/approve.ts';
import { type Change, readChange } from '../../change/edit.ts';
import { checksSchema, inOrder } from '../../change/reproducer.ts';
import { type Verification, verify } from '../../change/verify.ts';
import { pathsBetween } from '../../change/worktree.ts';
import { freezeReproducer } from '../../proof/overlay.ts';
import { someOf } from '../../report/gist.ts';
import { action, type Flow, note } from '../../run/flow.ts';
import { mergeIntoWorkingTree } from '../../workspace/merge.ts';
import { patchedTree } from '../../workspace/patches.ts';
import { captureTree } from '../../workspace/trees.ts';
import type { Attempt } from '../debugging/attempt.ts';
import type { Case } from '../debugging/case.ts';
import type { Diagnosis } from '../debugging/diagnosis.ts';
import type { Gate } from '../debugging/gate.ts';
import type { Incident } from '../debugging/incident.ts';
import { failing, scoreFix, verdictOn } from '../debugging/scorecard.ts';

export function* tryKnownFix(bug: Case): Flow<Pick<Incident, 'gate' | 'diagnosis' | 'attempts'> | null> {
  const match = bug.matches.find(({ verdict }) => verdict === 'KNOWN_FIX');
  const known = match && provenFix(match.experience);
  if (!match || !known || bug.from) return null;
  // A report can read like an old one and be another bug, so the user's own reproducer has the last word.
  const isOwn = !bug.repro || bug.repro === known.reproducer.command;
  const { patch } = known;
  const reproducer = isOwn ? known.reproducer : { command: bug.repro ?? '', expect: bug.expect };
  const wanted = inOrder({ ...checksSchema.safeParse(Object(match.experience.fix).checks).data, ...bug.checks });

  const files = yield* action('files', async ({ project }) =>
    pathsBetween(project, bug.base, await patchedTree(project, bug.base, patch)),
  );
  if (files.length === 0) return yield* giveUp(match, 'is there already, or no longer applies');
  const why = `Memory holds a proven fix for this failure (${match.id}), which changes ${someOf(files)}. Run these on it in throwaway worktrees, and apply it if it holds?`;
  const approved = yield* approveCommands(
    'approval',
    why,
    { repro: reproducer.command, checks: wanted },
    { remember: false, optional: bug.headless !== undefined },
  );
  if (!approved) return null;
  const { repro, checks } = approved;

  const { gate, change } = yield* action('patch', async ({ project }) => {
    const before = await captureTree(project);
    const tree = await patchedTree(project, before, patch);
    const run = { repro, expect: reproducer.expect ?? '', flaky: bug.flaky ?? false };
    const frozen = await freezeReproducer(project, { base: before, tree, repro });
    const gate: Gate = { checks, reproducer: { ...run, frozen }, reason: 'It comes from memory.' };
    return { gate, change: await readChange(project, { base: bug.base, frozen }, before, tree) };
  });
  const subject = { base: bug.base, tree: change.tree, reproducer: gate.reproducer };
  const made = asAttempt(match, change, yield* verify({ ...checks, timeout: bug.timeout }, subject));
  const obstacle = yield* adopt(match, made, isOwn);
  return obstacle ? yield* giveUp(match, obstacle) : { gate, diagnosis: made.diagnosis, attempts: [made] };
}

/** Merges the fix into the user's tree, or says why not. */
function* adopt(match: Match, { checks, scorecard, fix }: Attempt, ownReproducer: boolean): Flow<string | null> {
  const verdict = checks?.proof?.verdict;
  if ((verdict === 'not_fixed' && ownReproducer) || verdict === 'regressed') {
    yield* action('outcome', ({ project, key }) => recordOutcome(project, match.id, 'failed', { key }));
  }
  if (scorecard.symptom.result !== 'pass' || failing(scorecard).length > 0) {
    return `did not pass the gate (${scorecard[failing(scorecard)[0] ?? 'symptom'].evidence})`;
  }
  const { merged } = yield* action('merge', async ({ project, key }) =>
    (await isEditedSince(project, fix))
      ? { merged: false }
      : mergeIntoWorkingTree(project, { base: fix.before, changed: fix.tree }, key),
  );
  return merged ? null : 'was proven on a tree that you have since edited';
}

/** Merged with later edits, a fix would make a tree that nothing has checked. What a killed merge wrote is no edit. */
async function isEditedSince(project: Project, { before, tree }: Change): Promise<boolean> {
  const current = await captureTree(project);
  const unlikeFix = new Set(await pathsBetween(project, tree, current));
  return (await pathsBetween(project, before, current)).some((path) => unlikeFix.has(path));
}

function* giveUp({ id }: Match, why: string): Flow<null> {
  yield* note('notice', `The known fix ${id} ${why}, so the loop starts.`);
  return null;
}

function asAttempt({ id, experience }: Match, change: Change, checks: Verification): Attempt {
  const { root_cause, fix } = bugSchema.parse(experience);
  const source = `It was examined when it was first made (${id}).`;
  const diagnosis: Diagnosis = {
    plain: 'A failure that was fixed before has come back.',
    root_cause: root_cause || 'The same as before.',
    level: 'moderate',
    support: [{ kind: 'history', finding: `Memory holds this failure and its fix as ${id}.` }],
    chain: [],
    branches: [],
    research: [],
    gaps: ['Why the fix went missing.'],
  };
  const account = { outcome: 'changed' as const, summary: fix?.summary ?? 'The known fix.', files: change.files };
  const scorecard = { ...scoreFix(checks, null), cause: { result: 'pass' as const, evidence: source } };
  return {
    diagnosis,
    fix: { ...change, account },
    checks,
    critique: null,
    scorecard,
    verdict: verdictOn(scorecard, null),
  };
}
