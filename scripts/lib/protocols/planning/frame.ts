// Settles what is to be planned, and how hard, before any model is asked.
import { join } from 'node:path';
import { badInput } from '../../base/errors.ts';
import { action, Dismissed, type Flow, note, question } from '../../run/flow.ts';
import { autoMode, type Extras, likelyCalls, type Mode, plannedCalls } from './mode.ts';
import { isTaken, planPath } from './plan/file.ts';
import { asFeatureName, type PlanRequest } from './request.ts';

const NAME_TRIES = 3;

export interface PlanFrame extends Extras {
  feature: string;
  brief: string;
  mode: Mode;
  /** Whether the user agreed to replace a plan of this name. */
  overwrite: boolean;
}

export function* frame(request: PlanRequest): Flow<PlanFrame> {
  const { feature, overwrite } = yield* nameFeature(request.feature);
  const text = `What should ${feature} do, and for whom? A few sentences will do.`;
  const brief = request.brief ?? (yield* question('frame/brief', { text }));
  const { design, gtm } = request;
  return { feature, brief, mode: yield* chooseMode(request, brief), design, gtm, overwrite };
}

function* nameFeature(given: string | null): Flow<Pick<PlanFrame, 'feature' | 'overwrite'>> {
  let feature = given;
  for (let attempt = 1; attempt <= NAME_TRIES; attempt++) {
    const text = 'What is the feature called? Give a kebab-case name, such as saved-searches.';
    feature ??= asFeatureName(yield* question(`frame/name-${attempt}`, { text }));
    if (!feature) continue;
    const path = planPath(feature);
    const taken = yield* action(`frame/taken-${attempt}`, ({ project, run }) => isTaken(join(project.root, path), run));
    if (!taken) return { feature, overwrite: false };

    const answer = yield* question(`frame/overwrite-${attempt}`, {
      text: `${path} exists.`,
      choices: { overwrite: 'Replace it once the new plan is approved', rename: 'Use another name', cancel: 'Stop' },
    });
    if (answer === 'cancel') throw new Dismissed();
    if (answer === 'overwrite') return { feature, overwrite: true };
    feature = null;
  }
  throw badInput('The feature has no usable name.', 'Start again with a kebab-case name that no plan has.');
}

function* chooseMode(request: PlanRequest, brief: string): Flow<Mode> {
  const auto = autoMode(brief);
  const calls = (mode: Mode): string =>
    `likely ${likelyCalls(mode, request)}, and up to ${plannedCalls(mode, request)} model calls`;
  const choices = {
    lite: `Scope and feasibility, with no devil's advocate; ${calls('lite')}`,
    fast: `Scope and feasibility, with the advocate; ${calls('fast')}`,
    full: `Scope, feasibility and risk; ${calls('full')}`,
    auto: `For this brief, ${auto.mode} (${auto.reason}); ${calls(auto.mode)}`,
  };
  const text = 'How hard should the plan be debated?';
  const chosen = request.mode ?? (yield* question('frame/mode', { text, choices, fallback: 'auto' }));
  if (chosen !== 'auto') return chosen as Mode;
  yield* note('frame/auto', `Mode: ${auto.mode} (${auto.reason}).`);
  return auto.mode;
}
