// Round 3: how it fails.
import * as z from 'zod';
import { filled, word } from '../../base/schemas.ts';
import { type Checked, evidence, json } from '../../run/brief/answers.ts';
import { all, type Flow } from '../../run/flow.ts';
import { answeredOnce, confidence, id, numbered, withId } from '../answers.ts';
import { costOf, type Design } from './design.ts';
import { type Feasibility, recommendation } from './feasibility.ts';
import { riskOutcome, type Standing } from './rules.ts';
import { moderate, position, type Round, type Stage, speak, testimony } from './stage.ts';

const challenge = z.object({ claim: filled, evidence });

const attackSchema = z.object({
  failures: z.array(challenge).min(3).describe('the likeliest ways that it fails'),
  creep: challenge.describe('where the scope will grow'),
  cost: challenge.describe('your check of the estimate'),
  against_building: challenge.describe('the best case for not building it at all'),
  untestable: z.array(challenge).default([]).describe('each criterion that cannot be tested as written'),
});

const defenceSchema = z.object({
  replies: z.array(z.object({ id, stance: word(['accept', 'reject', 'mitigate']), reason: filled, evidence })),
  confidence: confidence.describe('in the plan as a whole'),
});

const judgementSchema = z.object({
  replies: z.array(z.object({ id, satisfied: z.boolean(), reason: filled })),
  kill_criteria: z.array(filled).min(1).describe('what, seen while building, should stop the work'),
  ...recommendation,
  confidence: confidence.describe('in the plan as a whole'),
});

/** Adds to where round 2 left things. The confidences and the advocate's word are this round's alone. */
export function* riskRound(
  stage: Stage,
  { design, standing }: Feasibility,
): Flow<{ standing: Standing; round: Round }> {
  const plan = planMaterial(design, standing);
  const attack = yield* speak('round-3/attack', stage, 'advocate', {
    task: 'risk-attack',
    material: plan,
    answer: json(attackSchema),
  });
  if (!attack.value) {
    const round = { title: 'Risk', verdict: null, points: [], ...testimony(attack) };
    return { standing: { ...standing, caseAnswered: false }, round };
  }

  const challenges = challengesIn(attack.value);
  const eachOnce = ({ replies }: { replies: { id: string }[] }): string[] => answeredOnce(challenges, replies);
  const material = { ...plan, Challenges: challenges };
  const defence = { task: 'risk-defence', material, answer: json(defenceSchema, eachOnce) };
  const [manager, architect] = yield* all([
    speak('round-3/manager', stage, 'product-manager', defence),
    speak('round-3/architect', stage, 'architect', defence),
  ]);
  const judgement = yield* speak('round-3/judgement', stage, 'advocate', {
    task: 'risk-judgement',
    material: { ...material, 'Product manager': manager.value?.replies, Architect: architect.value?.replies },
    answer: json(judgementSchema, eachOnce),
  });

  const risks = challenges.map(({ id, kind, claim }) => {
    const replies = [withId(manager.value?.replies, id), withId(architect.value?.replies, id)];
    const judged = withId(judgement.value?.replies, id);
    const positions = [
      ...position('product-manager', replies[0]),
      ...position('architect', replies[1]),
      ...position('advocate', judged && { ...judged, stance: judged.satisfied ? 'satisfied' : 'not satisfied' }),
    ];
    const mitigations = replies.flatMap((reply) => (reply?.stance === 'mitigate' ? reply.reason : []));
    return { id, kind, claim, positions, mitigations, outcome: riskOutcome(replies, judged?.satisfied ?? false) };
  });
  const claims = (outcome: string): string[] => risks.flatMap((risk) => (risk.outcome === outcome ? risk.claim : []));
  const killCriteria = judgement.value?.kill_criteria ?? [];
  const minutes = yield* moderate('round-3/moderator', stage, 'risk-verdict', {
    Risks: risks,
    'Kill criteria': killCriteria,
  });

  return {
    standing: {
      confidence: {
        manager: manager.value?.confidence,
        architect: architect.value?.confidence,
        advocate: judgement.value?.confidence,
      },
      kill: judgement.value
        ? judgement.value.recommendation === 'kill'
          ? judgement.value.reason
          : null
        : standing.kill,
      caseAnswered: risks.some(({ kind, outcome }) => kind === 'against building' && outcome !== 'unresolved'),
      unresolved: [...standing.unresolved, ...claims('unresolved')],
      accepted: [...standing.accepted, ...claims('accepted')],
      conditions: [...new Set(risks.flatMap(({ mitigations }) => mitigations))],
      killCriteria,
    },
    round: {
      title: 'Risk',
      verdict: minutes.verdict,
      points: risks,
      ...testimony(attack, manager, architect, judgement),
    },
  };
}

const planMaterial = (design: Design, { accepted, unresolved }: Standing) => ({
  'Agreed design': { ...design, cost: costOf(design.tasks), risks: accepted, unresolved },
});

const challengesIn = ({ failures, creep, cost, against_building, untestable }: Checked<z.infer<typeof attackSchema>>) =>
  numbered('R', [
    ...failures.map((each) => ({ kind: 'failure', ...each })),
    { kind: 'creep', ...creep },
    { kind: 'cost', ...cost },
    { kind: 'against building', ...against_building },
    ...untestable.map((each) => ({ kind: 'untestable', ...each })),
  ]);
