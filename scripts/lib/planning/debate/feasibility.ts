// Round 2: how it is built.
import * as z from 'zod';
import { filled, word } from '../../base/schemas.ts';
import { evidence, json } from '../../run/brief/answers.ts';
import { all, type Flow } from '../../run/flow.ts';
import { answeredOnce, confidence, id, numbered, withId } from '../answers.ts';
import { costOf, type Design, designFaults, designSchema } from './design.ts';
import type { Standing } from './rules.ts';
import { locked, type Scope } from './scope.ts';
import { moderate, position, type Round, required, type Stage, speak, speakAgainst, testimony } from './stage.ts';

const reviewSchema = z.object({
  objections: z
    .array(
      z.object({ claim: filled, blocking: z.boolean().describe('you could not approve unless it is met'), evidence }),
    )
    .default([]),
  confidence: confidence.describe('that the plan ships and is worth it, if your blocking objections are met'),
});

export const recommendation = {
  recommendation: word(['build', 'kill']),
  reason: filled.describe('for that recommendation'),
};

const revisionSchema = z.object({
  replies: z.array(z.object({ id, stance: word(['accept', 'reject']), reason: filled, evidence })),
  design: designSchema.optional().describe('the whole design again, if you accept any objection'),
});

export interface Feasibility {
  design: Design;
  /** What the debate changed, in the moderator's words. */
  changed: string[];
  standing: Standing;
  round: Round;
}

export function* feasibilityRound(stage: Stage, scope: Scope): Flow<Feasibility> {
  const faultsIn = (design: Design): string[] =>
    designFaults(
      design,
      locked(scope).map((item) => item.id),
    );
  const opening = yield* speak('round-2/design', stage, 'architect', {
    task: 'design',
    answer: json(designSchema, faultsIn),
  });
  const draft = required(opening, 'design');
  const material = { Design: { ...draft, cost: costOf(draft.tasks) } };
  const [manager, advocate] = yield* all([
    speak('round-2/manager', stage, 'product-manager', {
      task: 'design-manager',
      material,
      answer: json(reviewSchema),
    }),
    speakAgainst('round-2/advocate', stage, {
      task: 'design-advocate',
      material,
      answer: json(reviewSchema.extend(recommendation)),
    }),
  ]);

  const raised = [manager, advocate].flatMap(
    ({ role, value }) => value?.objections.map((each) => ({ role, ...each })) ?? [],
  );
  const objections = numbered('O', raised);
  const revision = yield* revise(objections, stage, material, faultsIn);
  const design = revision.value?.design ?? draft;
  const points = objections.map(({ id, role, claim, blocking }) => {
    const reply = withId(revision.value?.replies, id);
    const unmet = blocking ? 'unresolved' : 'accepted as a risk';
    const positions = [`Raised by the ${role.replace('-', ' ')}.`, ...position('architect', reply)];
    return { id, claim, positions, outcome: reply?.stance === 'accept' ? 'met' : unmet };
  });
  const claims = (outcome: string): string[] =>
    points.flatMap((point) => (point.outcome === outcome ? point.claim : []));

  const minutes = yield* moderate('round-2/moderator', stage, 'design-verdict', {
    Design: { ...design, cost: costOf(design.tasks) },
    Objections: points,
  });
  return {
    design,
    changed: minutes.items,
    standing: {
      confidence: {
        manager: manager.value?.confidence,
        architect: design.confidence,
        advocate: advocate.value?.confidence,
      },
      kill: advocate.value?.recommendation === 'kill' ? advocate.value.reason : null,
      unresolved: claims('unresolved'),
      accepted: [...design.risks, ...claims('accepted as a risk')],
      conditions: [],
      killCriteria: [],
    },
    round: {
      title: 'Feasibility',
      verdict: minutes.verdict,
      points,
      ...testimony(opening, manager, advocate, revision),
    },
  };
}

function* revise(objections: { id: string }[], stage: Stage, material: object, faultsIn: (design: Design) => string[]) {
  if (objections.length === 0) return { role: 'architect' as const };
  return yield* speak('round-2/revision', stage, 'architect', {
    task: 'design-revision',
    material: { ...material, Objections: objections },
    answer: json(revisionSchema, ({ replies, design }) => {
      const owed = replies.some(({ stance }) => stance === 'accept')
        ? ['Give the `design` with what you accepted.']
        : [];
      return [...answeredOnce(objections, replies), ...(design ? faultsIn(design) : owed)];
    }),
  });
}
