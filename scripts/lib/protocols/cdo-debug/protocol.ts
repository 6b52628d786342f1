// CDO's debug preset: seven fixed turns.

import { rollBack } from '../../change/in-place.ts';
import { strayEdits } from '../../change/worktree.ts';
import { json } from '../../run/brief/answers.ts';
import { budget, type Flow, within } from '../../run/flow.ts';
import type { Conclusion } from '../../run/protocol.ts';
import { usersTree } from '../../run/steps.ts';
import { ATTEMPT_CALLS, type Attempt, type FixTask } from '../debugging/attempt.ts';
import { type Bug, openCase, withSignals } from '../debugging/case.ts';
import { conclude } from '../debugging/conclude.ts';
import { critiqueFix, topicFaults } from '../debugging/critique.ts';
import { makeFix } from '../debugging/fix.ts';
import { GATE_CALLS } from '../debugging/gate.ts';
import { challengesOf } from '../debugging/scorecard.ts';
import { interruption } from '../debugging/stops.ts';
import { verifyFix, verifyIfEdited } from '../debugging/verify.ts';
import { TURNS, type Turn, VALIDATION_TOPICS, type Validation, validationSchema } from './answers.ts';
import { fixTurnBlocks, validationBlocks, writeTurnFile } from './files.ts';
import { type Found, hypothesize, type Inquiry, isolate, reproduce, trace, verify } from './inquiry.ts';

const MAX_FIXES = 3;
const MAX_HYPOTHESIS_ROUNDS = 3;
const MAX_LINES_WITHOUT_REASON = 20;
/** Reproduce, isolate and two traces; then hypothesize and verify in each round; then fix and validate. */
const CALLS_A_FIX = 4 + GATE_CALLS + 2 * MAX_HYPOTHESIS_ROUNDS + ATTEMPT_CALLS;

export function* debugTurns(given: Bug): Flow<Conclusion> {
  const bug = yield* within('open', openCase('cdo', given));
  yield* budget('open/budget', MAX_FIXES * CALLS_A_FIX, 4 + 2 + ATTEMPT_CALLS);
  let inquiry: Inquiry = { bug, attempts: [], tested: [], next: 'reproduce' };
  for (let pass = 1; inquiry.next && !inquiry.stop; pass++) inquiry = yield* within(`pass-${pass}`, takeTurns(inquiry));
  return yield* within('report', conclude({ ...inquiry, kind: 'CDO debug' }));
}

/** The seven turns, from the one that is next. Verifying goes back to hypothesizing until exactly one is confirmed. */
function* takeTurns(start: Inquiry): Flow<Inquiry> {
  const before = yield* usersTree('tree');
  let inquiry = yield* take('reproduce', reproduce, start);
  inquiry = yield* take('isolate', isolate, inquiry);
  inquiry = yield* take('trace', trace, inquiry);
  for (let round = 1; round <= MAX_HYPOTHESIS_ROUNDS; round++) {
    inquiry = yield* take('hypothesize', hypothesize, inquiry, round);
    inquiry = yield* take('verify', verify, inquiry, round);
  }
  yield* strayEdits('strays', before);
  const { gate, diagnosis, attempts: earlier, stop } = inquiry;
  if (stop || !gate || !diagnosis) return { ...inquiry, stop: stop ?? 'no_cause' };

  const bug = yield* withSignals('fix/signals', inquiry.bug);
  const task = { bug, gate, diagnosis, earlier, maxLines: MAX_LINES_WITHOUT_REASON };
  const made = yield* within('fix', makeFix(task));
  return withAttempt(inquiry, yield* validate(task, made));
}

/** Takes a turn if it is the next one, with all that the user has said by now. */
function* take(name: Turn, turn: (inquiry: Inquiry) => Found, inquiry: Inquiry, round = 1): Flow<Inquiry> {
  if (inquiry.stop || inquiry.next !== name) return inquiry;
  const heard = { ...inquiry, bug: yield* withSignals(`${name}-${round}/signals`, inquiry.bug) };
  return { ...heard, next: TURNS[TURNS.indexOf(name) + 1], ...(yield* within(`${name}-${round}`, turn(heard))) };
}

/** A fix that fails is rolled back, so that the next starts from the bug as it was found. */
function* validate(task: FixTask, made: Attempt<never>): Flow<Attempt<Validation>> {
  const validator = { task: 'debug/validate', answer: json(validationSchema, validationFaults) };
  const verified = yield* within('validate/gate', verifyFix(task, made));
  const critiqued = yield* within('validate', critiqueFix(task, verified, validator));
  const tried = yield* within('validate/gate/again', verifyIfEdited(task, critiqued));
  const rolledBack = tried.verdict === 'failed' && (yield* rollBack('roll-back', tried.fix, tried.fix.account?.files));
  const attempt = { ...tried, rolledBack };
  yield* writeTurnFile('06-fix', fixTurnBlocks(attempt.fix));
  yield* writeTurnFile('FINAL-validation', validationBlocks(attempt, [...task.earlier, attempt]));
  return attempt;
}

/** The validator names the next turn. Where it never saw the fix, a symptom that stays casts doubt on the cause. */
function withAttempt(inquiry: Inquiry, attempt: Attempt<Validation>): Inquiry {
  const { verdict, critique, scorecard, failure } = attempt;
  const attempts = [...inquiry.attempts, attempt];
  if (verdict !== 'failed') return { ...inquiry, attempts, next: undefined };
  const stop = interruption(failure) ?? (attempts.length === MAX_FIXES ? 'design_problem' : undefined);
  const next = critique?.return_to ?? (scorecard.symptom.result === 'pass' ? 'fix' : 'hypothesize');
  return { ...inquiry, attempts, stop, next };
}

const validationFaults = (validation: Validation): string[] => [
  ...topicFaults(validation, VALIDATION_TOPICS),
  ...(challengesOf(validation).length > 0 && !validation.return_to ? ['You found a problem, so give return_to.'] : []),
];
