// Round 3: how it fails.

import * as z from 'zod';
import { distinct } from '../../base/lists.ts';
import { filled, oneOf } from '../../base/schemas.ts';
import { type Checked, evidence, json } from '../../run/brief/answers.ts';
import { answeredOnce, id } from '../../run/brief/fields.ts';
import { all, type Flow } from '../../run/flow.ts';
import { confidence, withCost } from './design.ts';
import { type Feasibility, killReason, recommendation } from './feasibility.ts';
import { numbered, withId } from './plan/items.ts';
import {
  askRole,
  citationsAndGaps,
  claimsThat,
  moderate,
  outcomesOf,
  type Point,
  position,
  type RecordedRound,
  type RoleAnswer,
  type RoleContext,
  verdictSchema,
} from './roles.ts';
import { type Assessment, type RiskOutcome, riskOutcome } from './rules.ts';

const challenge = z.object({ claim: filled, evidence });

const attackSchema = z.object({
  failures: z.array(challenge).min(3).describe('the likeliest ways that it fails'),
  creep: challenge.describe('where the scope will grow'),
  cost: challenge.describe('your check of the estimate'),
  against_building: challenge.describe('the best case for not building it at all'),
  untestable: z.array(challenge).default([]).describe('each criterion that cannot be tested as written'),
});

const defenceSchema = z.object({
  replies: z.array(z.object({ id, stance: oneOf(['accept', 'reject', 'mitigate']), reason: filled, evidence })),
  confidence: confidence.describe('in the plan as a whole'),
});

const judgementSchema = z.object({
  replies: z.array(
    z.object({
      id,
      satisfied: z.boolean(),
      reason: filled,
      prefer: oneOf(['architect', 'manager']).catch('architect').optional().describe('whose measure, if both mitigate'),
    }),
  ),
  kill_criteria: z.array(filled).min(1).describe('one to three things that, seen while building, should stop the work'),
  ...recommendation,
  confidence: confidence.describe('in the plan as a whole'),
});

type Defence = Checked<z.infer<typeof defenceSchema>>;
type Judgement = z.infer<typeof judgementSchema>;
type Challenge = Checked<z.infer<typeof challenge>> & { id: string; kind: string };
type Risk = Point<RiskOutcome> & { kind: string; mitigation?: string };

interface Answers {
  manager?: Defence;
  architect?: Defence;
  advocate?: Judgement;
}

export function* riskRound(
  context: RoleContext,
  { design, assessment }: Feasibility,
): Flow<{ assessment: Assessment; round: RecordedRound }> {
  const plan = {
    'Agreed design': { ...withCost(design), risks: assessment.accepted, unresolved: assessment.unresolved },
  };
  const opening = { task: 'risk-attack', material: plan, answer: json(attackSchema) };
  const attack = yield* askRole('round-3/attack', context, 'advocate', opening);
  if (!attack.value)
    return {
      assessment,
      round: { title: 'Risk', verdict: 'It was not held.', points: [], ...citationsAndGaps(attack) },
    };

  const challenges = challengesIn(attack.value);
  const replies = yield* answerChallenges(context, challenges, plan);
  const [manager, architect, advocate] = replies;
  const answers = { manager: manager.value, architect: architect.value, advocate: advocate.value };
  const risks = challenges.map((each) => riskOf(each, answers));

  const moderator = yield* moderate('round-3/moderator', context, claimsThat(risks, 'unresolved').length > 0, {
    task: 'risk-verdict',
    material: { Risks: risks, 'Kill criteria': advocate.value?.kill_criteria },
    answer: json(verdictSchema),
  });
  const verdict = moderator?.verdict ?? `Risks: ${outcomesOf(risks)}.`;
  return {
    assessment: assessmentAfter(assessment, risks, answers),
    round: { title: 'Risk', verdict, points: risks, ...citationsAndGaps(attack, ...replies) },
  };
}

function* answerChallenges(
  context: RoleContext,
  challenges: Challenge[],
  plan: object,
): Flow<[RoleAnswer<Defence>, RoleAnswer<Defence>, RoleAnswer<Judgement>]> {
  const eachOnce = ({ replies }: { replies: { id: string }[] }): string[] => answeredOnce(challenges, replies);
  const material = { ...plan, Challenges: challenges };
  const defence = { task: 'risk-defence', material, answer: json(defenceSchema, eachOnce) };
  const [manager, architect] = yield* all([
    askRole('round-3/manager', context, 'product-manager', defence),
    askRole('round-3/architect', context, 'architect', defence),
  ]);
  const advocate = yield* askRole('round-3/judgement', context, 'advocate', {
    task: 'risk-judgement',
    material: { ...material, 'Product manager': manager.value?.replies, Architect: architect.value?.replies },
    answer: json(judgementSchema, eachOnce),
  });
  return [manager, architect, advocate];
}

function riskOf({ id, kind, claim }: Challenge, { manager, architect, advocate }: Answers): Risk {
  const replies = [withId(manager?.replies, id), withId(architect?.replies, id)];
  const judged = withId(advocate?.replies, id);
  const positions = [
    ...position('product-manager', replies[0]),
    ...position('architect', replies[1]),
    ...position('advocate', judged && { ...judged, stance: judged.satisfied ? 'satisfied' : 'not satisfied' }),
  ];
  // The two answer apart, and mostly give the same measure in other words.
  const preferred = judged?.prefer === 'manager' ? replies : replies.toReversed();
  const mitigation = preferred.find((reply) => reply?.stance === 'mitigate')?.reason;
  return { id, kind, claim, positions, mitigation, outcome: riskOutcome(replies, judged?.satisfied ?? false) };
}

/** What round 2 accepted or left open stays so. The confidences and the advocate's word are this round's. */
const assessmentAfter = (before: Assessment, risks: Risk[], { manager, architect, advocate }: Answers): Assessment => ({
  confidence: { manager: manager?.confidence, architect: architect?.confidence, advocate: advocate?.confidence },
  kill: advocate ? killReason(advocate) : before.kill,
  caseAnswered: risks.some(({ kind, outcome }) => kind === 'against building' && outcome !== 'unresolved'),
  unresolved: [...before.unresolved, ...claimsThat(risks, 'unresolved')],
  accepted: [...before.accepted, ...claimsThat(risks, 'accepted')],
  conditions: distinct(risks.flatMap(({ mitigation }) => mitigation ?? [])),
  killCriteria: advocate?.kill_criteria ?? [],
});

const challengesIn = ({
  failures,
  creep,
  cost,
  against_building,
  untestable,
}: Checked<z.infer<typeof attackSchema>>): Challenge[] =>
  numbered('R', [
    ...failures.map((each) => ({ kind: 'failure', ...each })),
    { kind: 'creep', ...creep },
    { kind: 'cost', ...cost },
    { kind: 'against building', ...against_building },
    ...untestable.map((each) => ({ kind: 'untestable', ...each })),
  ]);
