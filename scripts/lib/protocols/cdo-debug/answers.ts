// What the thinking turns answer, and the diagnosis that they add up to.

import * as z from 'zod';
import { filled, oneOf } from '../../base/schemas.ts';
import { type Checked, evidence } from '../../run/brief/answers.ts';
import { texts } from '../../run/brief/fields.ts';
import { critiqueSchema } from '../debugging/critique.ts';
import { type Diagnosis, diagnosisSchema } from '../debugging/diagnosis.ts';

/** The turns that a failed validation can return to, in order. */
export const TURNS = ['reproduce', 'isolate', 'trace', 'hypothesize', 'verify', 'fix'] as const;
export type Turn = (typeof TURNS)[number];

export const VALIDATION_TOPICS = ['original_case', 'edge_cases', 'regressions'];

export const isolationSchema = z.object({
  smallest_case: filled.describe('the least input and code that still fails'),
  boundary: filled.describe('where good data turns bad'),
  ruled_out: texts('what you removed or varied, with no effect'),
  evidence,
});

export const traceSchema = z.object({
  steps: z.array(z.object({ step: filled, evidence })).describe('in the order that they run'),
  finding: filled.describe('what stands out'),
});

export const hypothesesSchema = z.object({
  hypotheses: z
    .array(
      z.object({
        claim: filled.describe('a root cause'),
        from_traces: filled.describe('the steps of the traces that point to it'),
        test: filled.describe('an experiment that tells it from the others'),
        evidence,
      }),
    )
    .min(2)
    .max(3),
});

export const verdictsSchema = diagnosisSchema
  .pick({ plain: true, chain: true, support: true, level: true, gaps: true })
  .extend({
    verdicts: z
      .array(
        z.object({
          result: oneOf(['confirmed', 'eliminated', 'inconclusive']),
          reason: filled.describe('what you ran, and what it showed'),
          evidence,
        }),
      )
      .describe('one for each hypothesis, in their order'),
  });

export const validationSchema = critiqueSchema(VALIDATION_TOPICS).extend({
  return_to: oneOf(TURNS).optional().describe('with a problem: the turn that went wrong'),
});

export type Isolation = Checked<z.infer<typeof isolationSchema>>;
export type Trace = Checked<z.infer<typeof traceSchema>>;
export type Hypotheses = Checked<z.infer<typeof hypothesesSchema>>['hypotheses'];
export type Verdicts = Checked<z.infer<typeof verdictsSchema>>;
export type Validation = Checked<z.infer<typeof validationSchema>>;

const STATUS = { confirmed: 'confirmed', eliminated: 'pruned', inconclusive: 'open' } as const;

/** Null unless exactly one hypothesis is confirmed. */
export function diagnosisOf(hypotheses: Hypotheses, { verdicts, ...account }: Verdicts): Diagnosis | null {
  const branches = verdicts.map(({ result, reason, evidence: cited }, at) => ({
    claim: hypotheses[at]?.claim ?? '',
    status: STATUS[result],
    reason,
    evidence: cited.length > 0 ? cited : (hypotheses[at]?.evidence ?? []),
  }));
  const [cause, ...rivals] = branches.filter(({ status }) => status === 'confirmed');
  return cause && rivals.length === 0 ? { ...account, root_cause: cause.claim, branches, research: [] } : null;
}
