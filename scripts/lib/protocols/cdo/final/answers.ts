import * as z from 'zod';
import { filled, oneOf } from '../../../base/schemas.ts';
import { type Checked, evidence } from '../../../run/brief/answers.ts';
import { id, texts } from '../../../run/brief/fields.ts';
import { confidence } from '../turn/answers.ts';

const wording = z.object({
  headline: filled.describe('what to do, in 15 words at most'),
  answer: filled.describe('Markdown that goes on from the headline, in 200 words at most'),
  details: z.string().default('').describe('Markdown: what else someone who acts on it needs, if anything'),
  confidence: confidence.describe('0 to 1'),
  confidence_reason: filled.describe('two sentences: what it rests on, and what was not tested'),
  actions: texts('concrete, in order'),
});

export const finalDraftSchema = wording.extend({
  tensions: z
    .array(z.object({ tension: filled, won: filled.describe('which side, or neither'), why: filled }))
    .default([]),
  minority: z.array(z.object({ who: filled, position: filled, right_if: filled })).default([]),
  claims: z
    .array(
      z.object({
        claim: filled,
        source: z.string().optional().describe('the turn and agent'),
        layers: z
          .array(z.object({ layer: z.string().trim().toLowerCase(), evidence }))
          .default([])
          .describe('for a claim about structure: each layer that it speaks of'),
        evidence,
      }),
    )
    .default([])
    .describe('all that the answer rests on; about ten at most'),
  options: z
    .array(z.object({ name: filled, chosen: z.boolean().default(false), pros: texts(), cons: texts() }))
    .default([])
    .describe('if options were weighed'),
});

export const claimRulingsSchema = z.object({
  rulings: z.array(
    z.object({
      id,
      verdict: oneOf(['survived', 'downgraded', 'retracted']),
      reason: filled.describe('a sentence or two: what you found, then how'),
      weaker: z.string().optional().describe('if downgraded: the claim as far as it holds'),
      evidence,
    }),
  ),
  revised: wording.optional().describe('only if the text rests on a claim that did not survive'),
});

export type FinalDraft = Checked<z.infer<typeof finalDraftSchema>>;
export type ClaimRulings = Checked<z.infer<typeof claimRulingsSchema>>;
