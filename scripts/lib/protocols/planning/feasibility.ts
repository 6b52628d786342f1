// Round 2: how it is built.

import * as z from 'zod';
import { filled, oneOf } from '../../base/schemas.ts';
import { gist } from '../../report/gist.ts';
import { type Checked, evidence, json } from '../../run/brief/answers.ts';
import { answeredOnce, id } from '../../run/brief/fields.ts';
import { all, type Flow } from '../../run/flow.ts';
import { confidence, costOf, type Design, designFaults, designSchema, withCost, withTraps } from './design.ts';
import { numbered, withId } from './plan/items.ts';
import {
  type Answer,
  askAdvocate,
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
  required,
  showing,
  verdictSchema,
} from './roles.ts';
import type { Assessment } from './rules.ts';
import { locked, type Scope } from './scope.ts';

const reviewSchema = z.object({
  objections: z
    .array(
      z.object({ claim: filled, blocking: z.boolean().describe('you could not approve unless it is met'), evidence }),
    )
    .default([]),
  confidence: confidence.describe('that the plan ships and is worth it, if your blocking objections are met'),
});

export const recommendation = {
  recommendation: oneOf(['build', 'kill']),
  reason: filled.optional().describe('only for `kill`'),
};

const advocateSchema = reviewSchema.extend(recommendation);

const repliesSchema = z.object({
  replies: z.array(z.object({ id, stance: oneOf(['accept', 'reject']), reason: filled, evidence })),
});

const withDesign = <Schema extends z.ZodType>(design: Schema) =>
  repliesSchema.extend({ design: design.optional().describe('the whole design again, if you accept any objection') });

const shownDesign = ({ fit }: RoleContext): z.ZodType =>
  fit.stores ? designSchema : designSchema.omit({ data_changes: true });

export interface Feasibility {
  design: Design;
  /** The objections that it was changed to meet. */
  changed: string[];
  assessment: Assessment;
  round: RecordedRound;
}

type Review = Checked<z.infer<typeof reviewSchema>>;
type Replies = Checked<z.infer<typeof repliesSchema>>['replies'];
type Objection = Review['objections'][number] & { id: string; role: RoleAnswer<Review>['role'] };

export function* feasibilityRound(context: RoleContext, scope: Scope): Flow<Feasibility> {
  const mustHaves = locked(scope).map((item) => item.id);
  const answer = showing(
    shownDesign(context),
    json(designSchema, (design) => designFaults(design, mustHaves)),
  );
  const opening = yield* askRole('round-2/design', context, 'architect', {
    task: 'design',
    values: { ...context.fit },
    answer,
  });
  const draft = required(opening, 'design');
  const [manager, advocate] = yield* askForReviews(context, draft);
  const objections = numbered('O', [manager, advocate].flatMap(objectionsOf));
  const revision = yield* revise(context, draft, objections, mustHaves);

  const design = withTraps(revision.value?.design ?? draft, locked(scope));
  const points = objections.map((objection) => pointOf(objection, revision.value?.replies));
  const changed = claimsThat(points, 'met');
  const moderator = yield* moderate('round-2/moderator', context, changed.length < points.length, {
    task: 'design-verdict',
    material: { Design: withCost(design), Objections: points },
    answer: json(verdictSchema),
  });
  const verdict =
    moderator?.verdict ??
    `${gist(design.decision, 200)} Cost: ${costOf(design.tasks)}. Objections: ${outcomesOf(points) || 'none'}.`;
  const assessment = {
    confidence: {
      manager: manager.value?.confidence,
      architect: design.confidence,
      advocate: advocate.value?.confidence,
    },
    kill: killReason(advocate.value),
    unresolved: claimsThat(points, 'unresolved'),
    accepted: [...design.risks, ...claimsThat(points, 'accepted as a risk')],
    conditions: [],
    killCriteria: [],
  };
  const round = { title: 'Feasibility', verdict, points, ...citationsAndGaps(opening, manager, advocate, revision) };
  return { design, changed, assessment, round };
}

export const killReason = (advocate?: { recommendation: string; reason?: string }): string | null =>
  advocate?.recommendation === 'kill' ? (advocate.reason ?? 'It gave no reason.') : null;

function askForReviews(
  context: RoleContext,
  draft: Design,
): Flow<[Answer<typeof reviewSchema>, Answer<typeof advocateSchema>]> {
  const material = { Design: withCost(draft) };
  const forUsers = { task: 'design-manager', material, answer: json(reviewSchema) };
  const against = { task: 'design-advocate', material, answer: json(advocateSchema) };
  return all([
    askRole('round-2/manager', context, 'product-manager', forUsers),
    askAdvocate('round-2/advocate', context, against),
  ]);
}

function* revise(
  context: RoleContext,
  draft: Design,
  objections: Objection[],
  mustHaves: string[],
): Flow<RoleAnswer<{ replies: Replies; design?: Design }>> {
  if (objections.length === 0) return { role: 'architect' };
  return yield* askRole('round-2/revision', context, 'architect', {
    task: 'design-revision',
    material: { Design: withCost(draft), Objections: objections },
    answer: showing(
      withDesign(shownDesign(context)),
      json(withDesign(designSchema), ({ replies, design }) => {
        const accepts = replies.some(({ stance }) => stance === 'accept');
        const owed = accepts ? ['Give the `design` with what you accepted.'] : [];
        return [...answeredOnce(objections, replies), ...(design ? designFaults(design, mustHaves) : owed)];
      }),
    ),
  });
}

const objectionsOf = ({ role, value }: RoleAnswer<Review>): Omit<Objection, 'id'>[] =>
  value?.objections.map((objection) => ({ role, ...objection })) ?? [];

function pointOf(
  { id, role, claim, blocking }: Objection,
  replies?: Replies,
): Point<'met' | 'unresolved' | 'accepted as a risk'> {
  const reply = withId(replies, id);
  const unmet = blocking ? 'unresolved' : 'accepted as a risk';
  const positions = [`Raised by the ${role.replace('-', ' ')}.`, ...position('architect', reply)];
  return { id, claim, positions, outcome: reply?.stance === 'accept' ? 'met' : unmet };
}
