import type * as z from 'zod';
import { appendix, list, type Section, table } from '../../report/document.ts';
import type { AgentOutcome } from '../../run/agent.ts';
import { type Checked, json } from '../../run/brief/answers.ts';
import { texts } from '../../run/brief/fields.ts';
import { type Flow, note } from '../../run/flow.ts';
import { gists } from '../debugging/attempt.ts';
import { askRole, type Case, withSignals } from '../debugging/case.ts';
import { type Diagnosis, diagnosisFaults, diagnosisSchema, evidenceLevel } from '../debugging/diagnosis.ts';
import { type Gate, gateMaterial } from '../debugging/gate.ts';
import { citations } from '../debugging/report/parts.ts';
import type { Findings } from './team.ts';

const synthesisSchema = diagnosisSchema.omit({ research: true }).extend({
  agreements: texts('what two or more members found, each by their own means; a sentence each'),
  contradictions: texts('where they clash, and which side the evidence takes; empty if they do not'),
});

export type Synthesis = Checked<z.infer<typeof synthesisSchema>> & Diagnosis;

/** Holds the team's findings against each other, and tells the user what came of it. */
export function* crossCheck(bug: Case, gate: Gate, findings: Findings[]): Flow<AgentOutcome<Synthesis>> {
  const outcome = yield* askRole('analyst', yield* withSignals('signals', bug), {
    role: 'analyst',
    task: 'debug/cross-check',
    material: { ...gateMaterial(gate), "The team's findings": findings },
    answer: json(synthesisSchema, (synthesis) => diagnosisFaults({ ...synthesis, research: [] })),
  });
  if (!outcome.ok) return outcome;
  const { root_cause, agreements, contradictions } = outcome.value;
  const lines = [
    `Likely cause (${evidenceLevel(outcome.value)} evidence): ${root_cause}`,
    ...agreements.slice(0, 1).map((each) => `Agreed: ${each}`),
    ...contradictions.slice(0, 2).map((each) => `Disputed: ${each}`),
  ];
  yield* note('notice', gists(lines).join('\n'));
  return { ...outcome, value: { ...outcome.value, research: findings.flatMap(({ research }) => research) } };
}

export const teamSection = (findings: Findings[], synthesis?: Synthesis): Section[] =>
  appendix(
    'What the team found (assumed)',
    list([
      ...(synthesis?.agreements ?? []).map((each) => `Agreed: ${each}`),
      ...(synthesis?.contradictions ?? []).map((each) => `Disputed: ${each}`),
    ]),
    table(
      ['Member', 'Finding'],
      findings.flatMap(({ member, findings: found }) => found.map(({ finding }) => [member, finding])),
    ),
    citations(findings.flatMap((each) => each.findings)),
  );
