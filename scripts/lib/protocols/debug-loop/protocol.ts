import { rollBack } from '../../change/in-place.ts';
import type { AgentOutcome } from '../../run/agent.ts';
import { json } from '../../run/brief/answers.ts';
import { budget, type Flow, note, within } from '../../run/flow.ts';
import type { Conclusion, Protocol } from '../../run/protocol.ts';
import { ATTEMPT_CALLS, type Attempt, type Fix, failureNotice } from '../debugging/attempt.ts';
import { type Bug, openCase, withSignals } from '../debugging/case.ts';
import { conclude } from '../debugging/conclude.ts';
import { critiqueFix, critiqueSchema, topicFaults } from '../debugging/critique.ts';
import { makeFix } from '../debugging/fix.ts';
import { GATE_CALLS } from '../debugging/gate.ts';
import { challengesOf } from '../debugging/scorecard.ts';
import { interruption, type Stop, stopFor } from '../debugging/stops.ts';
import { failsOnlyTools, verifyFix, verifyIfEdited } from '../debugging/verify.ts';
import type { LoopFinding } from './finding.ts';
import { hypothesize, investigate, type Known, reproduceFirst } from './investigate.ts';
import { tryKnownFix } from './known-fix.ts';
import { type Iteration, isStuck, MAX_ITERATIONS, stopRule } from './rules.ts';
import { loopSections } from './sections.ts';

interface Loop extends Known {
  diagnosis?: LoopFinding;
  /** The failed iterations since the user's last new fact. */
  streak: Iteration[];
  stop?: Stop;
}

const KIND = 'Debug loop';
const CALLS = MAX_ITERATIONS * (1 + ATTEMPT_CALLS) + GATE_CALLS;
const STOP_WHERE = {
  in_project: undefined,
  external: 'external',
  known_limitation: 'limitation',
  not_found: 'no_cause',
} as const;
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
    if (known) return yield* within('report', conclude({ kind: KIND, bug, ...known }));

    yield* budget('memory/budget', CALLS, 1 + ATTEMPT_CALLS);
    const gate = yield* within('investigate/gate', reproduceFirst(bug));
    let loop: Loop = { bug, gate, attempts: [], streak: [] };
    for (let n = 1; !loop.stop; n++) {
      const investigation = yield* within(`investigate-${n}`, investigate(loop, isStuck(loop.streak)));
      loop = withFinding({ ...loop, assessments: investigation.assessments }, investigation.outcome);
      const { diagnosis } = loop;
      if (diagnosis && !loop.stop) {
        const task = yield* within(`hypothesize-${n}`, hypothesize(loop, diagnosis, investigation));
        const made = yield* within(`fix-${n}`, makeFix(task, fixToKeep(loop)));
        const verified = yield* within(`verify-${n}`, verifyFix(task, made));
        const critiqued = yield* within(`critique-${n}`, critiqueFix(task, verified, CRITIC));
        const attempt = yield* within(`verify-${n}/again`, verifyIfEdited(task, critiqued));
        loop = withAttempt({ ...loop, gate: task.gate }, attempt);
        if (attempt.verdict !== 'failed') break;
      }
      loop = yield* within(`score-${n}`, score(loop));
    }
    const sections = loopSections(loop.diagnosis, loop.assessments);
    return yield* within('report', conclude({ ...loop, kind: KIND, sections }));
  },
};

const withFinding = (loop: Loop, outcome: AgentOutcome<LoopFinding>): Loop =>
  outcome.ok
    ? { ...loop, diagnosis: outcome.value, stop: STOP_WHERE[outcome.value.cause_lies] }
    : { ...loop, stop: stopFor(outcome) };

/** The last fix, if the investigator has refuted the critic's challenge to it. */
function fixToKeep({ diagnosis, attempts }: Loop): Fix | undefined {
  const last = attempts.at(-1);
  return diagnosis?.keep_fix && last && challengesOf(last.critique).length > 0 ? last.fix : undefined;
}

function withAttempt(loop: Loop, attempt: Attempt): Loop {
  const { attempts, streak, diagnosis: { same_as = 0 } = {} } = loop;
  const repeated = streak[same_as - 1 - (attempts.length - streak.length)];
  const iteration = {
    hypothesis: attempt.diagnosis.root_cause,
    admittedRepeat: repeated !== undefined && !repeated.toolsOnly,
    toolsOnly: failsOnlyTools(attempt),
    scorecard: attempt.checks && attempt.scorecard,
  };
  return { ...loop, attempts: [...attempts, attempt], streak: [...streak, iteration] };
}

/** After an iteration that fixed nothing: the stop rules, and then the user's signals, which stand above them. */
function* score(loop: Loop): Flow<Loop> {
  let { attempts } = loop;
  const last = attempts.at(-1);
  const stop = loop.stop ?? interruption(last?.failure) ?? stopRule(loop.streak);
  if (last && !loop.stop) yield* note('notice', failureNotice(attempts.length, last));
  if (last && stop === 'worse') {
    const rolledBack = yield* rollBack('roll-back', last.fix, last.fix.account?.files);
    attempts = [...attempts.slice(0, -1), { ...last, rolledBack }];
  }

  const bug = yield* withSignals('signals', loop.bug);
  if (bug.halted) return { ...loop, bug, attempts, stop: 'user' };
  if (bug.facts.length === loop.bug.facts.length || stop === 'no_calls') return { ...loop, attempts, stop };
  yield* note('restart', 'There is a new fact, so the loop starts again.');
  yield* budget('budget', CALLS);
  return { ...loop, bug, attempts, streak: [], assessments: undefined, stop: undefined };
}
