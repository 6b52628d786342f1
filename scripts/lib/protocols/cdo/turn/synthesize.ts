import { json } from '../../../run/brief/answers.ts';
import { type Flow, note } from '../../../run/flow.ts';
import { ask, failureText } from '../ask.ts';
import { auditedClaims } from '../modifiers/modes.ts';
import { answered, type Deliberation, latest, type TurnRecord } from '../record.ts';
import { boundsOf, rangeText } from '../rules/bounds.ts';
import { openPointLines } from '../rules/ledger.ts';
import { skillMenu } from '../skills/fit.ts';
import { lastSynthesisSchema, onlySynthesisSchema, onlySynthesisShape, synthesisSchema } from './answers.ts';

/** The synthesizer sees this turn's work and the last synthesis, so its brief does not grow with the run. */
export function* synthesize(state: Deliberation, turn: TurnRecord): Flow<Partial<TurnRecord>> {
  const previous = latest(state, 'synthesis');
  const wave = state.waves?.[turn.number];
  const work = answered(turn).map(({ role, work }) => ({ agent: role.name, viewpoint: role.viewpoint, ...work }));
  const { agents, turns } = boundsOf(state);
  const last = turn.number >= turns.max;
  const only = turns.max === 1;
  const shown = only ? onlySynthesisShape : last ? lastSynthesisSchema : synthesisSchema;
  const outcome = yield* ask('synthesis', state, {
    role: 'synthesizer',
    task: 'cdo/synthesize',
    values: { turn: turn.number, last, only, width: rangeText(agents), planned: Boolean(wave) },
    material: {
      'Earlier deliberations in this project': previous ? undefined : state.earlier,
      'Previous synthesis': previous && { ...previous, directive: { unheard: previous.directive.unheard } },
      'Open points': openPointLines(state.turns),
      "This turn's work": work,
      'Audited claims from reasoning operators': auditedClaims(turn),
      'Declared goals, and the draft steps toward them': turn.reality,
      'Acceptance criteria': state.criteria,
      'The next planned wave': wave,
      'Installed skills': !last && skillMenu(state),
    },
    answer: { ...json(only ? onlySynthesisSchema : synthesisSchema), shape: json(shown).shape },
  });
  if (outcome.ok) return { synthesis: outcome.value };
  if (outcome.kind !== 'withdrawn') yield* note('no-synthesis', `The synthesizer failed (${failureText(outcome)}).`);
  return {};
}
