import { json } from '../../run/brief/answers.ts';
import { budget, type Flow, note, within } from '../../run/flow.ts';
import type { Conclusion, Protocol } from '../../run/protocol.ts';
import { ATTEMPT_CALLS, type Attempt, attempt, failureNotice } from '../debugging/attempt.ts';
import { type Bug, type Case, listen, openCase } from '../debugging/case.ts';
import { conclude } from '../debugging/conclude.ts';
import { challengesOf, critiqueSchema, topicFaults } from '../debugging/critique.ts';
import { GATE_CALLS, type Gate } from '../debugging/gate.ts';
import { rollBack } from '../debugging/in-place.ts';
import { interruption, type Stop, stopFor } from '../debugging/stops.ts';
import type { LayerAssessment } from './assessors.ts';
import type { LoopFinding } from './finding.ts';
import { hypothesize, investigate } from './investigate.ts';
import { tryKnownFix } from './known-fix.ts';
import { type Iteration, isStuck, MAX_ITERATIONS, stopRule } from './rules.ts';
import { loopSections } from './sections.ts';

interface Loop {
  bug: Case;
  gate?: Gate;
  diagnosis?: LoopFinding;
  assessments?: LayerAssessment[];
  attempts: Attempt[];
  /** The failed iterations since the user's last new fact. */
  streak: Iteration[];
  stop?: Stop;
}

const KIND = 'Debug loop';
const CALLS = MAX_ITERATIONS * (1 + ATTEMPT_CALLS) + GATE_CALLS;
const EARLY_ENDS = { external: 'external', known_limitation: 'limitation', not_found: 'no_cause' } as const;
const TOPICS = ['elsewhere', 'regression_risk', 'evidence', 'tree'];
const CRITIC = { task: 'debug/critique', answer: json(critiqueSchema(TOPICS), (given) => topicFaults(given, TOPICS)) };

export const debugLoop: Protocol<Bug> = {
  name: 'debug-loop',
  version: 1,
  phases: ['memory', 'investigate', 'hypothesize', 'fix', 'verify', 'critique', 'score', 'report'],
  signals: true,

  *flow(given): Flow<Conclusion> {
    const bug = yield* within('memory', openCase('debug-loop', given));
    const known = yield* within('memory/known-fix', tryKnownFix(bug));
    if (known) {
      const { gate, made } = known;
      return yield* within('report', conclude({ kind: KIND, bug, gate, diagnosis: made.diagnosis, attempts: [made] }));
    }

    yield* budget('memory/budget', CALLS);
    let loop: Loop = { bug, attempts: [], streak: [] };
    for (let number = 1; !loop.stop; number++) {
      loop = yield* iterate(number, loop);
      if (!loop.stop && loop.attempts.at(-1)?.verdict !== 'failed') break;
      loop = yield* within(`score-${number}`, takeStock(loop));
    }
    const sections = loopSections(loop.diagnosis, loop.assessments);
    return yield* within('report', conclude({ ...loop, kind: KIND, sections }));
  },
};

function* iterate(number: number, loop: Loop): Flow<Loop> {
  const { bug, attempts, streak } = loop;
  const found = yield* within(`investigate-${number}`, investigate(loop, isStuck(streak)));
  const { outcome, assessments } = found;
  if (!outcome.ok) return { ...loop, assessments, stop: stopFor(outcome) };
  const diagnosis = outcome.value;
  const { cause_lies, same_as = 0, keep_fix, root_cause: hypothesis } = diagnosis;
  if (cause_lies !== 'in_project') return { ...loop, assessments, diagnosis, stop: EARLY_ENDS[cause_lies] };

  const { gate, prediction } = yield* within(`hypothesize-${number}`, hypothesize(loop, diagnosis, found));
  const last = attempts.at(-1);
  const standing = keep_fix && last && challengesOf(last.critique).length > 0 ? last.fix : undefined;
  const steps = { fix: `fix-${number}`, verify: `verify-${number}`, critique: `critique-${number}` };
  const made = yield* attempt({ bug, gate, diagnosis, prediction, earlier: attempts, standing, steps, critic: CRITIC });

  const admittedRepeat = same_as > attempts.length - streak.length && same_as <= attempts.length;
  const iteration = { hypothesis, admittedRepeat, scorecard: made.checks && made.scorecard };
  return { bug, gate, diagnosis, assessments, attempts: [...attempts, made], streak: [...streak, iteration] };
}

/** After an iteration that fixed nothing: the stop rules, and then the user's word, which stands above them. */
function* takeStock(loop: Loop): Flow<Loop> {
  let { attempts } = loop;
  const last = attempts.at(-1);
  const stop = loop.stop ?? interruption(last?.failure) ?? stopRule(loop.streak);
  if (last && !loop.stop) yield* note('notice', failureNotice(attempts.length, last));
  if (last && stop === 'worse') {
    attempts = [...attempts.slice(0, -1), { ...last, rolledBack: yield* rollBack('roll-back', last.fix) }];
  }

  const bug = yield* listen('signals', loop.bug);
  if (bug.halted) return { ...loop, bug, attempts, stop: 'user' };
  if (bug.facts.length === loop.bug.facts.length || stop === 'no_calls') return { ...loop, attempts, stop };
  yield* note('restart', 'There is a new fact, so the loop starts again.');
  yield* budget('budget', CALLS);
  return { ...loop, bug, attempts, streak: [], assessments: undefined, stop: undefined };
}
