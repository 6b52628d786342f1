// A wide, cheap look at a case that one investigator cannot pin down.
import * as z from 'zod';
import { filled, oneOf } from '../../base/schemas.ts';
import { type Checked, evidence, json } from '../../run/brief/answers.ts';
import type { Tier } from '../../run/brief/roles.ts';
import { all, type Flow } from '../../run/flow.ts';
import { askRole, type Case } from '../debugging/case.ts';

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

type Material = Record<string, unknown>;
export type LayerAssessment = Checked<z.infer<typeof assessmentSchema>> & { layer: string };

/** The layers' findings, the best first. */
export function* assessLayers(bug: Case, folder: string, material: Material): Flow<LayerAssessment[]> {
  const found = yield* all(LAYERS.map((layer) => assessLayer(layer, bug, folder, material)));
  const weight = ({ likelihood, unsure, evidence: cited }: LayerAssessment): number =>
    4 * LIKELIHOODS.indexOf(likelihood) +
    2 * Number(!unsure) +
    Number(cited.some(({ status }) => status === 'verified'));
  return found
    .flatMap((each) => (each && each.likelihood !== 'none' ? each : []))
    .sort((one, other) => weight(other) - weight(one));
}

function* assessLayer(layer: string, bug: Case, folder: string, material: Material): Flow<LayerAssessment | null> {
  function* ask(name: string, tier: Tier): Flow<LayerAssessment | null> {
    const spec = { role: 'analyst', task: 'debug/assess', values: { layer, [layer]: true }, material, tier };
    const outcome = yield* askRole(name, bug, { ...spec, folder, answer: json(assessmentSchema) });
    return outcome.ok ? { layer, ...outcome.value } : null;
  }
  const first = yield* ask(layer, 'scan');
  return first?.unsure ? ((yield* ask(`${layer}/stronger`, 'planning')) ?? first) : first;
}
