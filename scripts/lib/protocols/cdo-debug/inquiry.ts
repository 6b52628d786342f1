// The five turns before a fix. Each adds to the inquiry, or stops it.

import { openWorktree } from '../../change/worktree.ts';
import { gist } from '../../report/gist.ts';
import type { AgentStep } from '../../run/agent.ts';
import { json } from '../../run/brief/answers.ts';
import { all, type Flow, note } from '../../run/flow.ts';
import { type Attempt, historyMaterial } from '../debugging/attempt.ts';
import { askRole, type Case, leadsMaterial } from '../debugging/case.ts';
import type { Diagnosis } from '../debugging/diagnosis.ts';
import { establishGate, type Gate, gateMaterial, proposeReproducer } from '../debugging/gate.ts';
import { gateBlocks } from '../debugging/report/parts.ts';
import { type Stop, stopFor } from '../debugging/stops.ts';
import {
  diagnosisOf,
  type Hypotheses,
  hypothesesSchema,
  type Isolation,
  isolationSchema,
  type Trace,
  type Turn,
  traceSchema,
  verdictsSchema,
} from './answers.ts';
import { hypothesesBlocks, isolationBlocks, traceBlocks, verdictBlocks, writeTurnFile } from './files.ts';

export interface Inquiry {
  bug: Case;
  attempts: Attempt[];
  gate?: Gate;
  isolation?: Isolation;
  traces?: { failing: Trace; working: Trace };
  hypotheses?: Hypotheses;
  /** The hypotheses that have been tested, with their verdicts. */
  tested: object[];
  diagnosis?: Diagnosis;
  /** None once a fix has held. */
  next?: Turn;
  stop?: Stop;
}

export type Found = Flow<Partial<Inquiry>>;

export function* reproduce({ bug, attempts }: Inquiry): Found {
  const folder = yield* openWorktree('worktree', 'investigator', bug.base);
  const proposal = yield* proposeReproducer(bug, folder, historyMaterial(attempts));
  const gate = yield* establishGate(bug, { proposal, folder });
  yield* writeTurnFile('01-reproduce', gateBlocks(gate));
  yield* announce('Reproduce', gate.reason);
  return { gate };
}

export function* isolate(inquiry: Inquiry): Found {
  const ask = yield* askInWorktree(inquiry);
  const found = yield* ask('investigator', {
    role: 'investigator',
    task: 'debug/isolate',
    answer: json(isolationSchema),
  });
  if (!found.ok) return { stop: stopFor(found) };
  yield* writeTurnFile('02-isolate', isolationBlocks(found.value));
  yield* announce('Isolate', found.value.boundary);
  return { isolation: found.value };
}

export function* trace(inquiry: Inquiry): Found {
  const ask = yield* askInWorktree(inquiry);
  const spec = { role: 'analyst', task: 'debug/trace', answer: json(traceSchema) };
  const [failing, working] = yield* all([
    ask('call-path', { ...spec, values: { failing: true } }),
    ask('working-code', spec),
  ]);
  if (failing.ok) yield* writeTurnFile('03a-call-path', traceBlocks(failing.value));
  if (working.ok) yield* writeTurnFile('03b-working-code', traceBlocks(working.value));
  if (!failing.ok) return { stop: stopFor(failing) };
  if (!working.ok) return { stop: stopFor(working) };
  yield* announce('Trace', failing.value.finding);
  return { traces: { failing: failing.value, working: working.value } };
}

export function* hypothesize(inquiry: Inquiry): Found {
  const ask = yield* askInWorktree(inquiry);
  const found = yield* ask('analyst', { role: 'analyst', task: 'debug/hypothesize', answer: json(hypothesesSchema) });
  if (!found.ok) return { stop: stopFor(found) };
  yield* writeTurnFile('04-hypotheses', hypothesesBlocks(found.value.hypotheses));
  yield* announce('Hypothesize', `${found.value.hypotheses.length} causes to test.`);
  return found.value;
}

export function* verify(inquiry: Inquiry): Found {
  const { hypotheses = [], tested } = inquiry;
  const ask = yield* askInWorktree(inquiry);
  const found = yield* ask('investigator', {
    role: 'investigator',
    task: 'debug/test-hypotheses',
    material: { 'The hypotheses to test': hypotheses },
    answer: json(verdictsSchema, ({ verdicts }) =>
      verdicts.length === hypotheses.length ? [] : [`Give ${hypotheses.length} verdicts, one for each hypothesis.`],
    ),
  });
  if (!found.ok) return { stop: stopFor(found) };
  yield* writeTurnFile('05-verified', verdictBlocks(hypotheses, found.value));
  const results = found.value.verdicts.map(({ result, reason }, at) => ({
    claim: hypotheses[at]?.claim,
    result,
    reason,
  }));
  const diagnosis = diagnosisOf(hypotheses, found.value) ?? undefined;
  yield* announce('Verify', diagnosis?.root_cause ?? 'No single cause is confirmed.');
  return { tested: [...tested, ...results], diagnosis, next: diagnosis ? 'fix' : 'hypothesize' };
}

const announce = (turn: string, news: string): Flow<void> => note('notice', `${turn}: ${gist(news, 200)}`);

/** Sets the worktree back to the bug and its reproducer, and gives a way to ask there with all that is known. */
function* askInWorktree({ bug, gate, isolation, traces, tested, attempts }: Inquiry) {
  const folder = yield* openWorktree('worktree', 'investigator', gate?.reproducer?.frozen.tree ?? bug.base);
  const known = {
    ...leadsMaterial(bug),
    ...(gate && gateMaterial(gate)),
    'The isolation': isolation,
    'The traces': traces,
    'Hypotheses tested so far': tested,
    ...historyMaterial(attempts),
  };
  return <T>(name: string, spec: AgentStep<T>) =>
    askRole(name, bug, { ...spec, material: { ...known, ...spec.material }, folder });
}
