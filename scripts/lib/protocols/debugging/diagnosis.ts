// A cause, and the case for it.

import * as z from 'zod';
import { filled, oneOf } from '../../base/schemas.ts';
import { isFound } from '../../evidence/citation.ts';
import { type Checked, evidence } from '../../run/brief/answers.ts';
import { texts } from '../../run/brief/fields.ts';

const LEVELS = ['weak', 'moderate', 'strong'] as const;
type Level = (typeof LEVELS)[number];

const BLAME = /\b(?:human|user|operator|developer) error\b|\b(?:someone|somebody|developer|author|engineer) forgot\b/i;

export const researchSchema = z
  .array(z.object({ query: filled, finding: z.string().optional(), source: z.string().optional() }))
  .default([])
  .describe('what you searched for; with no finding, what should still be searched');

const branchSchema = z.object({
  claim: filled,
  parent: z.number().optional().describe('the earlier branch that this one explains, counting from 1'),
  status: oneOf(['confirmed', 'pruned', 'open']),
  reason: filled.describe('one sentence on what you saw that decides it'),
  evidence,
});

export const diagnosisSchema = z.object({
  plain: filled.describe('one sentence on what goes wrong, for someone who has not read the code'),
  root_cause: filled.describe('one sentence on the first failure that the project controls'),
  chain: texts('from the symptom back to the root cause, a link each'),
  branches: z.array(branchSchema).describe('the causal tree: each candidate cause'),
  support: z
    .array(z.object({ kind: oneOf(['code', 'experiment', 'log', 'history', 'docs', 'inference']), finding: filled }))
    .default([])
    .describe('what the root cause rests on'),
  level: oneOf(LEVELS).describe('strong: several kinds agree; moderate: some is direct; weak: mostly inference'),
  research: researchSchema,
  gaps: texts('what is still unexplained or unchecked, a sentence each'),
});

export type Diagnosis = Checked<z.infer<typeof diagnosisSchema>>;

export function diagnosisFaults({ root_cause, branches, level }: Diagnosis): string[] {
  return [
    branches.length < 2 && 'Weigh at least two branches: the cause that you hold, and a rival.',
    level !== 'weak' &&
      !branches.some(({ status }) => status === 'confirmed') &&
      'No branch is confirmed, so the level can only be weak.',
    branches.some(({ parent }, at) => parent && parent > at) && "A branch's parent must come before it.",
    BLAME.test(root_cause) && 'The root cause blames a person. Name what in the system let the failure happen.',
  ].filter((fault) => fault !== false);
}

/** The level that was claimed, lowered to what the support bears. Reading code counts only with a quote that was found. */
export function evidenceLevel({ level, support, branches }: Pick<Diagnosis, 'level' | 'support' | 'branches'>): Level {
  const quoted = branches
    .filter(({ status }) => status === 'confirmed')
    .some((branch) => branch.evidence.some(isFound));
  const direct = new Set(support.map(({ kind }) => kind).filter((kind) => kind !== 'inference' && kind !== 'code'));
  return LEVELS[Math.min(direct.size + Number(quoted), LEVELS.indexOf(level))] ?? 'weak';
}
