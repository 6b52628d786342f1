// A wide, cheap look at a case that one investigator cannot pin down.
import * as z from 'zod';
import { filled, oneOf } from '../../base/schemas.ts';
import { type Checked, evidence, json } from '../../run/brief/answers.ts';
import type { Tier } from '../../run/brief/roles.ts';
import { agent, all, type Flow } from '../../run/flow.ts';
import { isHalt } from '../debugging/case.ts';

const LAYERS = ['api', 'database', 'front-end', 'performance'];
const LIKELIHOODS = ['none', 'unlikely', 'possible', 'likely'] as const;

/** Each layer once, and once more on a stronger model. */
export const ASSESSOR_CALLS = 2 * LAYERS.length;

const assessmentSchema = z.object({
  finding: filled.describe('the most suspect thing in your layer, or that there is none'),
  likelihood: oneOf(LIKELIHOODS).describe('that it causes this bug'),
  unsure: z.boolean().default(false).describe('true if you could not judge'),
  evidence,
});

export type LayerAssessment = Checked<z.infer<typeof assessmentSchema>> & { layer: string };

/** The layers' findings, the best first. */
export function* assessLayers(folder: string, material: Record<string, unknown>): Flow<LayerAssessment[]> {
  const found = yield* all(LAYERS.map((layer) => assessLayer(layer, folder, material)));
  const weight = ({ likelihood, unsure, evidence: cited }: LayerAssessment): number =>
    4 * LIKELIHOODS.indexOf(likelihood) +
    2 * Number(!unsure) +
    Number(cited.some(({ status }) => status === 'verified'));
  return found
    .flatMap((each) => (each && each.likelihood !== 'none' ? each : []))
    .sort((one, other) => weight(other) - weight(one));
}

function* assessLayer(layer: string, folder: string, material: Record<string, unknown>): Flow<LayerAssessment | null> {
  function* ask(name: string, tier: Tier): Flow<LayerAssessment | null> {
    const spec = { role: 'analyst', task: 'debug/assess', values: { layer, [layer]: true }, material, tier };
    const outcome = yield* agent(name, {
      ...spec,
      workspace: { access: 'edit', folder },
      answer: json(assessmentSchema),
      until: isHalt,
    });
    return outcome.ok ? { layer, ...outcome.value } : null;
  }
  const first = yield* ask(layer, 'scan');
  return first?.unsure ? ((yield* ask(`${layer}/stronger`, 'planning')) ?? first) : first;
}
