// The Verify phase: code runs the gate on a fix, and scores it.
import { holdFrozen, readChange } from '../../change/edit.ts';
import { type CheckName, verify } from '../../change/verify.ts';
import { action, type Flow } from '../../run/flow.ts';
import { emit } from '../../run/steps.ts';
import { type Attempt, editTaskOf, type FixTask } from './attempt.ts';
import type { Critique } from './critique.ts';
import { type Criterion, failing, scoreFix, verdictOn } from './scorecard.ts';

const DECIDED_BY: Record<Criterion, CheckName[]> = {
  symptom: ['proof'],
  related: ['related'],
  regressions: ['proof', 'tools'],
  cause: [],
  prediction: ['prediction'],
};

/** What failed last time runs first. The rest always follows, since the stop rules compare whole scorecards. */
export function* verifyFix<Review extends Critique>(task: FixTask, made: Attempt<Review>): Flow<Attempt<Review>> {
  if (made.verdict === 'failed') return made;
  const { bug, gate, prediction, earlier } = task;
  const subject = { base: bug.base, tree: made.fix.tree, reproducer: gate.reproducer, prediction };
  const first = earlier.slice(-1).flatMap(({ scorecard }) => failing(scorecard).flatMap((each) => DECIDED_BY[each]));
  const checks = yield* verify({ ...gate.checks, timeout: bug.timeout }, subject, first);

  const scorecard = scoreFix(checks, made.critique);
  const failures = failing(scorecard).length;
  if (checks.proof || checks.suite) {
    const outcome = checks.proof?.verdict ?? checks.suite?.verdict;
    const fields = { skill: bug.skill, check: 'gate', outcome, tests: checks.suite?.passed, failures };
    yield* emit('event', failures > 0 ? 'test_failed' : 'test_passed', fields);
  }
  return { ...made, checks, scorecard, verdict: verdictOn(scorecard, made.critique) };
}

/** For a fix in the user's tree. A proof is void once that changes, and they may have worked on while the critic read. */
export function* verifyIfEdited<Review extends Critique>(task: FixTask, made: Attempt<Review>): Flow<Attempt<Review>> {
  if (made.verdict === 'failed') return made;
  const editTask = { ...editTaskOf(task), earlier: made.fix.files };
  const tree = yield* holdFrozen('tree', editTask);
  if (tree === made.fix.tree) return made;
  const { id, files, patch } = yield* action('change', ({ project }) => readChange(project, editTask, tree, tree));
  return yield* verifyFix(task, { ...made, fix: { ...made.fix, tree, id, files, patch } });
}
