import * as z from 'zod';
import { filled, oneOf } from '../../../base/schemas.ts';
import { type Checked, evidence } from '../../../run/brief/answers.ts';
import { texts } from '../../../run/brief/fields.ts';

/** Models write 0.8, "0.8", 80 and "80%". */
export const confidence = z.preprocess((value) => {
  const number = typeof value === 'string' ? Number.parseFloat(value) : value;
  return typeof number === 'number' && number > 10 ? number / 100 : number;
}, z.number().min(0).max(1));

export const citedClaimSchema = z.object({ claim: filled, evidence });

export const roleSchema = z.object({
  name: filled.describe('one to three English words'),
  viewpoint: filled.describe('what this agent should examine or argue'),
  skills: texts('by name, from the installed skills'),
});

export const waveChange = oneOf(['keep', 'amend', 'replace']);

export const workSchema = z.object({
  position: filled.describe('your answer and its reasons, in a few paragraphs at most'),
  claims: z.array(citedClaimSchema).default([]).describe('the facts that it rests on'),
  unknowns: texts('what you could not find out'),
});

export const challengesSchema = z.object({
  checked: filled.describe('what you examined, and what held'),
  challenges: z.array(citedClaimSchema).default([]).describe('empty if you found nothing'),
});

const directiveSchema = z.object({
  confidence: confidence.describe('0 to 1: how likely the answer is to be right'),
  converged: z.boolean().default(false).describe('whether another turn would add little'),
  agreeing: z.array(filled).describe("the names of this turn's agents who hold the answer"),
  unheard: z.array(filled).describe('viewpoints that matter and that no turn has heard, a few words each'),
  answer_changed: z.boolean().describe('in substance, since the previous synthesis'),
  gaps: texts('new questions that nobody has answered'),
  tensions: texts('new disagreements, with both sides'),
  closed: texts('the ids of open points that this turn settled'),
  next: z
    .object({
      focus: z.string().optional().describe('what the next turn should settle'),
      roles: z.array(roleSchema).default([]),
      wave: waveChange.optional().describe('only if a planned wave is shown'),
    })
    .default({ roles: [] }),
});

export const synthesisSchema = z.object({
  answer: filled.describe('the best answer so far, standing alone'),
  common_ground: texts('what the agents agree on'),
  surprises: texts('what nobody expected'),
  claims: z
    .array(
      z.object({
        claim: filled,
        verdict: oneOf(['supported', 'contested', 'refuted', 'unverified']),
        source: z.preprocess((value) => [value].flat().join(', '), filled).describe('the agents who made it'),
        evidence,
      }),
    )
    .default([])
    .describe('those that bear on the answer, earlier ones included; about ten'),
  directive: directiveSchema,
});

/** What is asked for after the last turn that there can be. */
export const lastSynthesisSchema = synthesisSchema.extend({ directive: directiveSchema.omit({ next: true }) });

/** A run of one turn has no earlier answer to change and no point to close, and nobody reads on from its common ground. */
export const onlySynthesisShape = synthesisSchema
  .omit({ common_ground: true })
  .extend({ directive: directiveSchema.omit({ next: true, answer_changed: true, closed: true }) });
export const onlySynthesisSchema = synthesisSchema.extend({
  directive: directiveSchema.extend({ answer_changed: z.boolean().default(false) }),
});

export type CitedClaim = Checked<z.infer<typeof citedClaimSchema>>;
export type AgentWork = Checked<z.infer<typeof workSchema>>;
export type Synthesis = Checked<z.infer<typeof synthesisSchema>>;
