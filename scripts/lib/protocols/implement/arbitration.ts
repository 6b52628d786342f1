import { type Flow, question, within } from '../../run/flow.ts';
import { arbitrate, type Conflict, type Ruling } from '../council/arbitration.ts';
import { planForModels } from '../planning/plan/file.ts';
import { withId } from '../planning/plan/items.ts';
import { amend } from './amendments.ts';
import type { Inspection } from './inspect.ts';
import { type Build, type Contradiction, unasked } from './state.ts';

/** After these the user decides alone, so that a run cannot spend its calls on councils. */
const MAX_ARBITRATIONS = 3;

/** Whether a change that goes against the plan is kept. The council can refuse it; only the user can amend the plan. */
export function* arbitrateChange(build: Build, contradiction: Contradiction): Flow<boolean> {
  const { id, change, why } = contradiction;
  const { plan } = build.file;
  const number = build.arbitrations.length + 1;
  const name = `arbitration-${number}`;
  const intent = withId([...plan.mustHaves, ...plan.exclusions], id)?.text ?? "The plan's technical approach";
  const conflict = {
    'CONFLICT TYPE': `a change contradicts ${withId(plan.exclusions, id) ? 'an exclusion of ' : ''}a locked plan`,
    'ORIGINAL INTENT': intent,
    CHANGE: change,
    REASON: why,
    PLAN: planForModels(build.file),
  };
  const { decision, debug_log_entry: ruling } =
    number > MAX_ARBITRATIONS
      ? { decision: null, debug_log_entry: `No council sat: a run holds ${MAX_ARBITRATIONS} at most.` }
      : yield* within(name, askCouncil(build, conflict));

  const kept =
    decision !== 'revert_fix' && (yield* confirm(name, build, `${intent}\nThe change: ${change}\n${ruling}`));
  if (kept) yield* amend(`${name}/amend`, build, { reason: `${change} ${ruling}`, exception: { id, text: change } });
  build.arbitrations.push({ ...contradiction, kept, ruling });
  return kept;
}

/** Each exclusion that the reviewer finds broken is settled once. If the user excepts the change, it counts as kept. */
export function* arbitrateExclusions(build: Build, inspection: Inspection): Flow<Inspection> {
  const { judgement } = inspection;
  if (!judgement || build.kill) return inspection;
  const why = 'The reviewer found this in the change; no builder gave a reason for it.';
  const exclusions: typeof judgement.exclusions = [];
  for (const judged of judgement.exclusions) {
    const fresh = judged.verdict === 'broken' && !withId(build.arbitrations, judged.id);
    const excepted = fresh && (yield* arbitrateChange(build, { id: judged.id, change: judged.reason, why }));
    exclusions.push(excepted ? { ...judged, verdict: 'kept', reason: `By amendment: ${judged.reason}` } : judged);
  }
  return { ...inspection, judgement: { ...judgement, exclusions } };
}

function* askCouncil({ settings, constraints }: Build, conflict: Conflict): Flow<Ruling> {
  const council = {
    seats: settings.seats ?? [],
    rounds: 2,
    stopAt: 'majority',
    clerk: false,
    experiments: false,
  } as const;
  return (yield* arbitrate(conflict, council, constraints)).ruling;
}

function* confirm(name: string, build: Build, details: string): Flow<boolean> {
  const answer = yield* question(`${name}/confirm`, {
    text: `A change goes against the plan: ${details}`,
    choices: { amend: 'Keep the change, and amend the plan', revert: 'Hold to the plan, and have the change undone' },
    ...unasked(build, 'revert'),
  });
  return answer === 'amend';
}
