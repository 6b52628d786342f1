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

export const supportSchema = z.object({
  kind: oneOf(['code', 'experiment', 'log', 'history', 'docs', 'inference']),
  finding: filled,
});

type Support = z.infer<typeof supportSchema> & { command?: string };

export const diagnosisSchema = z.object({
  plain: filled.describe('one sentence on what goes wrong, for someone who has not read the code'),
  root_cause: filled.describe('one sentence on the first failure that the project controls'),
  chain: texts('from the symptom back to the root cause, a link each'),
  branches: z.array(branchSchema).describe('the causal tree: each candidate cause'),
  support: z.array(supportSchema).default([]).describe('what the root cause rests on'),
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

/** What code has seen that can bear a diagnosis out. */
export interface Confirmations {
  /** The commands that failed before the fix, and passed after it. */
  commands?: readonly string[];
  bisected?: boolean;
}

/** An experiment or a log counts only if code ran its command, and history only if code bisected. */
export const isConfirmed = ({ kind, command }: Support, { commands = [], bisected = false }: Confirmations): boolean =>
  kind === 'history' ? bisected : (kind === 'experiment' || kind === 'log') && commands.includes(command ?? '');

/** The level that was claimed, lowered to the kinds of evidence that code has checked. A quote that was found is one. */
export function evidenceLevel(
  { level, support, branches }: Pick<Diagnosis, 'level' | 'support' | 'branches'>,
  seen: Confirmations = {},
): Level {
  const quoted = branches.some(({ status, evidence: cited }) => status === 'confirmed' && cited.some(isFound));
  const checked = new Set(support.filter((each) => isConfirmed(each, seen)).map(({ kind }) => kind === 'history'));
  return LEVELS[Math.min(checked.size + Number(quoted), LEVELS.indexOf(level))] ?? 'weak';
}
