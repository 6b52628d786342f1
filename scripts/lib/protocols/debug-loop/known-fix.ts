// A fix that memory holds for this very failure. It is proven before it touches the user's tree, and takes no model.

import type { Match } from '../../blackboard/search/search.ts';
import { provenFix } from '../../blackboard/search/verdict.ts';
import { bugSchema } from '../../blackboard/shapes.ts';
import { recordOutcome } from '../../blackboard/store.ts';
import { freezeReproducer } from '../../proof/overlay.ts';
import { someOf } from '../../report/gist.ts';
import { action, type Flow, note } from '../../run/flow.ts';
import { approveAll } from '../../run/steps.ts';
import { mergeIntoWorkingTree } from '../../workspace/merge.ts';
import { patchedTree } from '../../workspace/patches.ts';
import { captureTree } from '../../workspace/trees.ts';
import type { Attempt } from '../debugging/attempt.ts';
import type { Case } from '../debugging/case.ts';
import type { Diagnosis } from '../debugging/diagnosis.ts';
import { type FixChange, readFixChange } from '../debugging/fix.ts';
import type { Gate } from '../debugging/gate.ts';
import { checksSchema, commandsOf } from '../debugging/reproducer.ts';
import { failing, scoreFix, verdictOn } from '../debugging/scorecard.ts';
import { type Verification, verify } from '../debugging/verify.ts';
import { pathsBetween } from '../debugging/worktree.ts';

type Known = { gate: Gate; made: Attempt } | null;

export function* tryKnownFix(bug: Case): Flow<Known> {
  const match = bug.matches.find(({ verdict }) => verdict === 'KNOWN_FIX');
  const known = match && provenFix(match.experience);
  if (!match || !known) return null;
  const { patch, reproducer } = known;
  const checks = { ...checksSchema.safeParse(Object(match.experience.fix).checks).data, ...bug.checks };

  const files = yield* action('files', async ({ project }) =>
    pathsBetween(project, bug.base, await patchedTree(project, bug.base, patch)),
  );
  if (files.length === 0) return yield* giveUp(match, 'is there already, or no longer applies');
  const why = `Memory holds a proven fix for this failure (${match.id}), which changes ${someOf(files)}. Run these on it in throwaway worktrees, and apply it if it holds?`;
  if (!(yield* approveAll('approval', why, commandsOf(checks, reproducer.command)))) return null;

  const { gate, change } = yield* action('patch', async ({ project }) => {
    const before = await captureTree(project);
    const tree = await patchedTree(project, before, patch);
    const run = { repro: reproducer.command, expect: reproducer.expect ?? '', flaky: bug.flaky ?? false };
    const frozen = await freezeReproducer(project, { base: before, tree, repro: run.repro });
    const gate: Gate = { checks, reproducer: { ...run, frozen }, reason: 'It comes from memory.' };
    return { gate, change: await readFixChange(project, { bug, gate, earlier: [] }, before, tree) };
  });
  const made = asAttempt(match, change, yield* verify({ bug, gate, tree: change.tree }));
  const obstacle = yield* adopt(match, made);
  return obstacle ? yield* giveUp(match, obstacle) : { gate, made };
}

/** Merges the fix into the user's tree, or says why not. */
function* adopt(match: Match, { checks, scorecard, fix }: Attempt): Flow<string | null> {
  const verdict = checks?.proof?.verdict;
  if (verdict === 'not_fixed' || verdict === 'regressed') {
    yield* action('outcome', ({ project, key }) => recordOutcome(project, match.id, 'failed', { key }));
  }
  if (scorecard.symptom.result !== 'pass' || failing(scorecard).length > 0) {
    return `did not pass the gate (${scorecard[failing(scorecard)[0] ?? 'symptom'].evidence})`;
  }
  const { merged } = yield* action('merge', ({ project }) =>
    mergeIntoWorkingTree(project, { base: fix.before, changed: fix.tree }),
  );
  return merged ? null : 'clashes with your latest edits';
}

function* giveUp({ id }: Match, why: string): Flow<null> {
  yield* note('notice', `The known fix ${id} ${why}, so the loop starts.`);
  return null;
}

function asAttempt({ id, experience }: Match, change: FixChange, checks: Verification): Attempt {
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
