// The Verify phase: code runs the gate on a fix, and scores it.
import { distinct } from '../../base/lists.ts';
import { holdFrozen, readChange } from '../../change/edit.ts';
import { brokenTool, type CheckName, NOTHING_RUN, verify } from '../../change/verify.ts';
import { action, budget, type Flow, note, within } from '../../run/flow.ts';
import { emit } from '../../run/steps.ts';
import { type Attempt, editTaskOf, type Fix, type FixTask } from './attempt.ts';
import { settingsOf } from './case.ts';
import type { Critique } from './critique.ts';
import { makeFix } from './fix.ts';
import { refusedSetup } from './gate.ts';
import { type Criterion, failing, scoreFix, verdictOn } from './scorecard.ts';

const MAX_TIDYINGS = 2;
const MAX_RECHECKS = 2;

const DECIDED_BY: Record<Criterion, CheckName[]> = {
  symptom: ['proof'],
  related: ['related'],
  regressions: ['proof', 'tools'],
  cause: [],
  prediction: ['prediction'],
};

/** A fix whose only fault is a lint or build error goes straight back to its fixer: that says nothing of its cause. */
export function* verifyFix(task: FixTask, made: Attempt<never>): Flow<Attempt<never>> {
  let attempt = yield* runGate(task, made);
  for (let n = 1; n <= MAX_TIDYINGS && failsOnlyTools(attempt); n++) {
    yield* note(`tidy-${n}/notice`, `${attempt.scorecard.regressions.evidence} That goes back to the fixer.`);
    yield* budget(`tidy-${n}/budget`, 1);
    const again = yield* within(`tidy-${n}`, makeFix({ ...task, earlier: [...task.earlier, attempt], tidying: true }));
    const fix = joined(attempt.fix, again.fix);
    if (again.verdict === 'failed') return { ...attempt, fix, failure: again.failure };
    attempt = yield* within(`tidy-${n}/gate`, runGate<never>(task, { ...again, fix }));
  }
  return attempt;
}

export const failsOnlyTools = ({ checks }: Attempt): boolean =>
  !!checks && !!brokenTool(checks) && failing(scoreFix({ ...checks, tools: [] }, null)).length === 0;

/** Two edits as one fix, so that a roll-back takes both. The first account stands, since it tells of the bug. */
const joined = (first: Fix, second: Fix): Fix => ({
  ...second,
  before: first.before,
  touched: distinct([...first.touched, ...second.touched]),
  account: first.account && {
    ...first.account,
    files: distinct([...first.account.files, ...(second.account?.files ?? [])]),
  },
});

/** What failed last time runs first. The rest always follows, since the stop rules compare whole scorecards. */
function* runGate<Review extends Critique>(task: FixTask, made: Attempt<Review>): Flow<Attempt<Review>> {
  if (made.verdict === 'failed') return made;
  const { bug, gate, prediction, earlier } = task;
  const refusal = yield* refusedSetup(bug, gate.checks, task.folder);
  if (refusal) {
    yield* note('notice', `The fix is not checked. ${refusal}`);
    return { ...made, checks: null, scorecard: scoreFix(NOTHING_RUN, null), verdict: 'unproven' };
  }
  const subject = { base: bug.base, tree: made.fix.tree, reproducer: gate.reproducer, prediction };
  const first = earlier.slice(-1).flatMap(({ scorecard }) => failing(scorecard).flatMap((each) => DECIDED_BY[each]));
  const checks = yield* verify(settingsOf(bug, gate.checks), subject, first);

  const scorecard = scoreFix(checks, made.critique);
  const failures = failing(scorecard).length;
  if (checks.proof || checks.suite) {
    const outcome = checks.proof?.verdict ?? checks.suite?.verdict;
    const fields = { skill: bug.skill, check: 'gate', outcome, tests: checks.suite?.passed, failures };
    yield* emit('event', failures > 0 ? 'test_failed' : 'test_passed', fields);
  }
  return { ...made, checks, scorecard, verdict: verdictOn(scorecard, made.critique) };
}

/**
 * For a fix in the user's tree. A proof is void once that changes, and they may have worked on while the critic read, and
 * again while the gate ran. A tree that will not hold still is not called fixed.
 */
export function* verifyIfEdited<Review extends Critique>(
  task: FixTask,
  made: Attempt<Review>,
  checksLeft = MAX_RECHECKS,
): Flow<Attempt<Review>> {
  if (made.verdict === 'failed') return made;
  const editTask = { ...editTaskOf(task), earlier: made.fix.files };
  const tree = yield* holdFrozen('tree', editTask);
  if (tree === made.fix.tree) return made;
  if (checksLeft === 0) {
    const evidence = 'Your tree kept changing while it was checked, so the proof is of an earlier state of it.';
    return { ...made, scorecard: { ...made.scorecard, symptom: { result: 'unknown', evidence } }, verdict: 'unproven' };
  }
  const { id, files, patch } = yield* action('change', ({ project }) => readChange(project, editTask, tree, tree));
  const checked = yield* runGate(task, { ...made, fix: { ...made.fix, tree, id, files, patch } });
  return yield* within('again', verifyIfEdited(task, checked, checksLeft - 1));
}
