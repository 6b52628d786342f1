import { EXIT } from '../../base/errors.ts';
import { listed, plural } from '../../base/text.ts';
import type { PlanExperience } from '../../blackboard/shapes.ts';
import { blocks, facts, list, type Report, type Section, section, table, text } from '../../report/document.ts';
import type { Flow } from '../../run/flow.ts';
import type { Conclusion } from '../../run/protocol.ts';
import { remember } from '../../run/steps.ts';
import {
  ADVICE_HEADINGS,
  captioned,
  costBlocks,
  debateFacts,
  obstacleBlocks,
  roundBlocks,
  STATUSES,
} from './blocks.ts';
import type { Debate } from './debate.ts';
import type { PlanDecision } from './decide.ts';
import { layersOf } from './design.ts';
import type { PlanFrame } from './frame.ts';
import type { RecordedRound } from './roles.ts';
import type { Saved } from './save.ts';
import { assumptionsOf, locked, mustHaveWording, type Scope } from './scope.ts';

/** `saved` is null for a plan that the user turned down. */
export function* conclude(debate: Debate, decision: PlanDecision, saved: Saved | null): Flow<Conclusion> {
  const { frame, scope, assessment, design, riskNotes } = debate;
  const { status } = decision;
  const report = reportOf(debate, decision, saved);
  const experience = {
    ...experienceOf(frame, scope, status),
    risks: [...decision.obstacles, ...assessment.accepted, ...riskNotes],
    overridden: status === 'user_override',
  };
  yield* remember('plan/memory', { status, experience, decision: report.verdict.headline });
  return {
    result: {
      ...resultOf(frame, scope, status),
      plan: saved?.path ?? null,
      scope_hash: saved?.scope_hash ?? null,
      layers: layersOf(design),
      confidence: assessment.confidence,
      obstacles: decision.obstacles,
      conditions: assessment.conditions,
      accepted_risks: assessment.accepted,
      risk_notes: riskNotes,
      autopilot: saved?.autopilot ?? false,
    },
    report,
    outcome: status,
    exitCode: saved ? EXIT.done : EXIT.checkFailed,
  };
}

/** For a scope of which nothing is left. */
export function* concludeEmpty(frame: PlanFrame, scope: Scope): Flow<Conclusion> {
  const headline = `No plan for ${frame.feature}: every must-have was cut`;
  const status = 'nothing_to_build';
  yield* remember('plan/memory', { status, experience: experienceOf(frame, scope, status), decision: headline });
  const verdict = { headline, tone: 'bad' as const, blocks: roundBlocks(scope.round) };
  return {
    result: { ...resultOf(frame, scope, status), plan: null },
    report: { kind: 'Planning', subject: frame.feature, verdict, sections: [] },
    outcome: status,
    exitCode: EXIT.checkFailed,
  };
}

function reportOf(debate: Debate, decision: PlanDecision, saved: Saved | null): Report {
  const { frame, scope, design, assessment, rounds } = debate;
  const { text: status, tone } = STATUSES[decision.status];
  const counts = `${plural(locked(scope).length, 'must-have')} and ${plural(design.tasks.length, 'task')}`;
  const invented = rounds.flatMap(({ citations }) => citations).filter((each) => each.status === 'not_found').length;
  const terms = [
    ...captioned('Risks that were accepted:', [...assessment.accepted, ...debate.riskNotes]),
    ...captioned('Conditions:', assessment.conditions),
    ...captioned('Assumed:', assumptionsOf(scope)),
    ...captioned('Excluded:', scope.exclusions),
    ...captioned('Nice to have, and deferred:', niceToHaves(scope)),
  ];
  const verdict = blocks(
    text(nextStep(saved)),
    facts({ ...debateFacts(debate), Advice: adviceLine(debate) }),
    ...obstacleBlocks(decision),
    table(
      ['Id', 'Must-have', 'Outcome'],
      scope.round.points.map(({ id, claim, outcome }) => [id, claim, outcome]),
    ),
    // The user who was asked has just read these.
    ...(decision.asked ? [] : terms),
    text(invented > 0 && `${plural(invented, 'citation')} in the debate could not be found; the record marks them.`),
  );
  return {
    kind: 'Planning',
    subject: frame.feature,
    verdict: { headline: `${status}: ${frame.feature}, with ${counts}`, tone, blocks: verdict },
    sections: [
      ...section('Scope and risks', ...(decision.asked ? terms : [])),
      ...section('Approach', text(design.decision), text(design.why)),
      ...section('Cost', ...costBlocks(design)),
      ...section('Kill criteria', list(assessment.killCriteria)),
      ...rounds.map(roundSection),
    ],
  };
}

function adviceLine({ advice }: Debate): string | false {
  const given = (['design', 'gtm'] as const).filter((kind) => Object.keys(advice[kind]).length > 0);
  return given.length > 0 && `Under ${listed(given.map((kind) => `"${ADVICE_HEADINGS[kind]}"`))} in the plan.`;
}

const roundSection = (round: RecordedRound, at: number): Section => ({
  heading: `Round ${at + 1}: ${round.title}`,
  blocks: roundBlocks(round),
  appendix: true,
});

function nextStep(saved: Saved | null): string {
  if (!saved) return "No plan was written. The draft is `draft.md` in the run's folder.";
  const implement = `\`/implement ${saved.name}\``;
  const next = saved.autopilot ? `Autopilot is on: go straight on with ${implement}.` : `${implement} builds it.`;
  return `The plan is locked in \`${saved.path}\`. ${next}`;
}

const resultOf = ({ feature, mode }: PlanFrame, scope: Scope, outcome: string): object => ({
  feature,
  mode,
  outcome,
  must_haves: scope.items.map(({ id, requirement, status }) => ({ id, requirement, status })),
  nice_to_haves: niceToHaves(scope),
  exclusions: scope.exclusions,
});

const niceToHaves = ({ nice_to_haves }: Scope): string[] => nice_to_haves.map(({ requirement }) => requirement);

const experienceOf = ({ feature, mode, brief }: PlanFrame, scope: Scope, status: string): PlanExperience => ({
  task_type: 'plan',
  task_description: `${feature}: ${brief}`,
  feature,
  mode,
  status,
  must_haves: locked(scope).map(mustHaveWording),
  cut: scope.items.filter(({ status }) => status !== 'locked').map(({ requirement }) => requirement),
});
