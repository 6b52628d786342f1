// CDO's debug preset: seven fixed turns.
import { json } from '../../run/brief/answers.ts';
import { budget, type Flow, within } from '../../run/flow.ts';
import type { Conclusion } from '../../run/protocol.ts';
import { usersTree } from '../../run/steps.ts';
import { ATTEMPT_CALLS, type Attempt, attempt } from '../debugging/attempt.ts';
import { type Bug, listen, openCase } from '../debugging/case.ts';
import { conclude } from '../debugging/conclude.ts';
import { challengesOf, topicFaults } from '../debugging/critique.ts';
import type { Diagnosis } from '../debugging/diagnosis.ts';
import { GATE_CALLS, type Gate } from '../debugging/gate.ts';
import { rollBack } from '../debugging/in-place.ts';
import { interruption } from '../debugging/stops.ts';
import { strayEdits } from '../debugging/worktree.ts';
import { TURNS, type Turn, VALIDATION_TOPICS, type Validation, validationSchema } from './answers.ts';
import { fixTurnBlocks, leave, validationBlocks } from './files.ts';
import { INQUIRY_TURNS, type Inquiry } from './inquiry.ts';

const MAX_FIXES = 3;
const MAX_HYPOTHESIS_ROUNDS = 3;
const MAX_LINES_WITHOUT_REASON = 20;
/** Reproduce, isolate and two traces; then hypothesize and verify in each round; then fix and validate. */
const CALLS_A_FIX = 4 + GATE_CALLS + 2 * MAX_HYPOTHESIS_ROUNDS + ATTEMPT_CALLS;

export function* debugTurns(given: Bug): Flow<Conclusion> {
  let inquiry: Inquiry = { bug: yield* within('open', openCase('cdo', given)), attempts: [], tested: [] };
  yield* budget('open/budget', MAX_FIXES * CALLS_A_FIX);

  let from: Turn = 'reproduce';
  for (let pass = 1; !inquiry.stop; pass++) {
    inquiry = yield* within(`pass-${pass}`, inquire(inquiry, from));
    const { gate, diagnosis, stop } = inquiry;
    if (stop || !gate || !diagnosis) break;

    const made: Attempt<Validation> = yield* within(`pass-${pass}`, fixAndValidate(inquiry, gate, diagnosis));
    inquiry = { ...inquiry, attempts: [...inquiry.attempts, made] };
    if (made.verdict !== 'failed') break;
    inquiry = { ...inquiry, stop: interruption(made.failure) ?? (pass === MAX_FIXES ? 'design_problem' : undefined) };
    from = turnAfter(made);
  }
  return yield* within('report', conclude({ ...inquiry, kind: 'CDO debug' }));
}

/** The validator names the turn. Where it never saw the fix, a symptom that is not gone casts doubt on the cause. */
const turnAfter = ({ critique, scorecard }: Attempt<Validation>): Turn =>
  critique?.return_to ?? (scorecard.symptom.result === 'pass' ? 'fix' : 'hypothesize');

/** Takes the turns from this one up to the fix. Verifying goes back to hypothesizing until exactly one is confirmed. */
function* inquire(start: Inquiry, from: Turn): Flow<Inquiry> {
  const before = yield* usersTree('tree');
  let [inquiry, turn, round] = [start, from, 1];
  while (turn !== 'fix' && !inquiry.stop) {
    const name = `${turn}-${round}`;
    inquiry = { ...inquiry, bug: yield* listen(`${name}/signals`, inquiry.bug) };
    inquiry = { ...inquiry, ...(yield* within(name, INQUIRY_TURNS[turn](inquiry))) };
    if (turn !== 'verify' || inquiry.diagnosis) turn = TURNS[TURNS.indexOf(turn) + 1] ?? 'fix';
    else if (round++ < MAX_HYPOTHESIS_ROUNDS) turn = 'hypothesize';
    else inquiry = { ...inquiry, stop: inquiry.stop ?? 'no_cause' };
  }
  yield* strayEdits('strays', before);
  return inquiry;
}

/** A fix that fails is rolled back, so that the next starts from the bug as it was found. */
function* fixAndValidate({ bug, attempts }: Inquiry, gate: Gate, diagnosis: Diagnosis): Flow<Attempt<Validation>> {
  const tried = yield* attempt({
    bug: yield* listen('fix/signals', bug),
    gate,
    diagnosis,
    earlier: attempts,
    maxLines: MAX_LINES_WITHOUT_REASON,
    steps: { fix: 'fix', verify: 'validate/gate', critique: 'validate' },
    critic: { task: 'debug/validate', answer: json(validationSchema, validationFaults) },
  });
  const made = { ...tried, rolledBack: tried.verdict === 'failed' && (yield* rollBack('roll-back', tried.fix)) };
  yield* leave('06-fix', fixTurnBlocks(made.fix));
  yield* leave('FINAL-validation', validationBlocks(made, [...attempts, made]));
  return made;
}

const validationFaults = (validation: Validation): string[] => [
  ...topicFaults(validation, VALIDATION_TOPICS),
  ...(challengesOf(validation).length > 0 && !validation.return_to ? ['You found a problem, so give return_to.'] : []),
];
