// What the loop's investigator answers: a diagnosis, and what it predicts.
import * as z from 'zod';
import { filled, oneOf } from '../../base/schemas.ts';
import { commandFaults, type Proposal, proposalFaults, proposalSchema } from '../../change/reproducer.ts';
import type { AnswerFormat } from '../../run/agent.ts';
import { type Checked, json } from '../../run/brief/answers.ts';
import { diagnosisFaults, diagnosisSchema, supportSchema } from '../debugging/diagnosis.ts';

const METHODS = [
  'five_whys',
  'fault_tree',
  'fishbone',
  'is_is_not',
  'differential_diagnosis',
  'falsification',
] as const;

const firstSchema = diagnosisSchema.extend({
  support: z
    .array(
      supportSchema.extend({
        command: z
          .string()
          .trim()
          .optional()
          .describe("for an experiment or a log: the prediction's or a related symptom's command that shows it"),
      }),
    )
    .default([])
    .describe('what the root cause rests on; an experiment counts only if code runs it'),
  method: oneOf(METHODS),
  cause_lies: oneOf(['in_project', 'external', 'known_limitation', 'not_found']),
  scope: oneOf(['clear', 'vague', 'cross_layer']).default('clear'),
  symptoms: z
    .array(z.object({ symptom: filled, explained_by: z.string().optional() }))
    .default([])
    .describe('each one that was reported'),
  prediction: z.object({
    statement: filled.describe('what must be so if this is the cause'),
    command: z.string().trim().optional().describe('fails while the cause is there; without it, the reproducer'),
  }),
  related_symptoms: z
    .array(z.object({ symptom: filled, command: z.string().trim().optional() }))
    .default([])
    .describe(
      'what else this cause must break; a short command, only if the reproducer does not cover it, passes once that is gone',
    ),
});

const laterSchema = firstSchema.extend({
  same_as: z.number().optional().describe('the earlier attempt that had this same hypothesis'),
  rethink: z.string().optional().describe('after a regression: why it happened, and what must be done differently'),
  keep_fix: z.boolean().optional().describe("true if the critic's challenge is refuted, and the last fix can stand"),
});

export type LoopFinding = Checked<z.infer<typeof laterSchema>> & Partial<Proposal>;

/** The first answer proposes the gate too, or only its checks where the reproducer came before it. */
export function findingFormat(situation: {
  folder: string;
  gated: boolean;
  again: boolean;
  regressed: boolean;
}): AnswerFormat<LoopFinding> {
  const { folder, gated, again, regressed } = situation;
  const faults = (finding: LoopFinding): string[] => [
    ...(finding.cause_lies === 'in_project' ? diagnosisFaults(finding) : []),
    ...proposalFaults({ checks: {}, ...finding }, folder),
    ...commandFaults(predictedCommands(finding), folder),
    ...(regressed && !finding.rethink?.trim() ? ['The last fix caused a regression, so give `rethink`.'] : []),
  ];
  if (again) return json(laterSchema, faults);
  const { checks } = proposalSchema.shape;
  return gated ? json(firstSchema.extend({ checks }), faults) : json(firstSchema.extend(proposalSchema.shape), faults);
}

export const predictedCommands = (finding: LoopFinding): { prediction?: string; symptoms: string[] } => ({
  prediction: finding.prediction.command,
  symptoms: finding.related_symptoms.flatMap(({ command }) => command || []),
});
