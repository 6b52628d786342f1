// Round 1: what is built.

import * as z from 'zod';
import { distinct } from '../../base/lists.ts';
import { filled, oneOf } from '../../base/schemas.ts';
import { evidence, json } from '../../run/brief/answers.ts';
import { answeredOnce, id, texts } from '../../run/brief/fields.ts';
import { all, type Flow, question } from '../../run/flow.ts';
import { type Size, size } from './design.ts';
import { numbered, withId } from './plan/items.ts';
import { MAX_MUST_HAVES } from './plan/read.ts';
import {
  type Answer,
  askAdvocate,
  askRole,
  citationsAndGaps,
  moderate,
  outcomesOf,
  type Point,
  position,
  type RecordedRound,
  type RoleContext,
  required,
  verdictSchema,
} from './roles.ts';
import { mergedExclusions, type ScopeStatus, scopeStatus } from './rules.ts';

const proposalSchema = z.object({
  problem: filled,
  users: filled,
  must_haves: z
    .array(z.object({ requirement: filled.describe('one sentence'), because: filled, evidence }))
    .min(1)
    .max(MAX_MUST_HAVES, `at most ${MAX_MUST_HAVES} must-haves; make the others nice-to-haves`),
  nice_to_haves: z.array(z.object({ requirement: filled, cut_if: filled })).default([]),
  exclusions: texts('what this feature will not do'),
  success_metrics: z.array(filled).min(1),
});

const stanceSchema = z.object({ id, stance: oneOf(['keep', 'defer', 'reject']), reason: filled, evidence });
const furtherExclusions = texts('further things to rule out, which neither the brief nor a must-have asks for');

const architectSchema = z.object({
  items: z.array(
    stanceSchema.extend({
      size,
      hidden_complexity: z.string().trim().optional().describe('only a case that a plain build would get wrong'),
    }),
  ),
  counter_scope: z.string().optional().describe('the scope that you would build instead, if it differs'),
  exclusions: furtherExclusions,
});

const advocateSchema = z.object({
  items: z.array(stanceSchema.extend({ assumptions: texts('only those that may well be false') })),
  exclusions: furtherExclusions,
});

const moderatorSchema = verdictSchema.extend({ items: texts('the further exclusions') });

/** What models write into a field that they were free to leave out. */
const NOTHING = /^(?:none|nothing|no|n\/a)(?: \w+){0,2}\W*$|^\W+$/i;

const replySchema = z.object({ items: z.array(stanceSchema) });

type Stance = Omit<z.infer<typeof stanceSchema>, 'evidence'> & {
  size?: Size;
  hidden_complexity?: string;
  assumptions?: string[];
};
type StancesByRole = Partial<Record<'architect' | 'advocate' | 'reply', Stance[]>>;

interface ScopeItem {
  id: string;
  requirement: string;
  because: string;
  /** The architect's estimate. */
  size?: Size;
  /** What the architect foresees that a plain build would get wrong. */
  trap?: string;
  assumptions: string[];
  status: ScopeStatus;
  positions: string[];
  /** Whether the user settled it. */
  byUser?: boolean;
}

export interface Scope extends Omit<z.infer<typeof proposalSchema>, 'must_haves'> {
  items: ScopeItem[];
  round: RecordedRound;
}

export const locked = ({ items }: Pick<Scope, 'items'>): ScopeItem[] =>
  items.filter(({ status }) => status === 'locked');

export const mustHaveWording = ({ requirement, because }: { requirement: string; because?: string }): string =>
  [requirement.replace(/^\[M\d+\]\s*/, ''), because?.replace(/^because\s+/i, '')].filter(Boolean).join(' — BECAUSE ');

export const assumptionsOf = (scope: Scope): string[] =>
  distinct(locked(scope).flatMap(({ assumptions }) => assumptions));

export const notNow = ({ items, nice_to_haves }: Scope): string[] =>
  [...items.filter(({ status }) => status !== 'locked'), ...nice_to_haves].map(({ requirement }) => requirement);

/** What later rounds are told, and may not reopen. */
export const scopeMaterial = (scope: Scope): object => ({
  'Locked scope': {
    problem: scope.problem,
    users: scope.users,
    must_haves: locked(scope).map(({ id, size, trap, ...item }) => ({ id, text: mustHaveWording(item), size, trap })),
    assumptions: assumptionsOf(scope),
    exclusions: scope.exclusions,
    not_now: notNow(scope),
    verdict: scope.round.verdict,
  },
});

export function* scopeRound(context: RoleContext): Flow<Scope> {
  const opening = yield* askRole('round-1/proposal', context, 'product-manager', {
    task: 'scope-proposal',
    values: { most: MAX_MUST_HAVES },
    answer: json(proposalSchema),
  });
  const { must_haves, ...proposal } = required(opening, 'scope');
  const proposed = numbered('M', must_haves);
  const material = { Proposal: { ...proposal, must_haves: proposed } };
  const [architect, advocate] = yield* askForStances(context, proposed, material);

  const debate = { ...material, Architect: architect.value, "Devil's advocate": advocate.value };
  const stances = { architect: architect.value?.items, advocate: advocate.value?.items };
  const contested = proposed.filter((item) => withStances(item, stances).status === 'unresolved');
  const reply = yield* replyTo(contested, context, debate);
  const items = yield* all(
    proposed.map((item) => settleDispute(withStances(item, { ...stances, reply: reply.value?.items }))),
  );

  const points = items.map(pointOf);
  const moderator = yield* moderate('round-1/moderator', context, contested.length > 0, {
    task: 'scope-verdict',
    material: { ...debate, Outcome: points },
    answer: json(moderatorSchema),
  });
  const further = moderator?.items ?? [architect, advocate].flatMap(({ value }) => value?.exclusions ?? []);
  const counterScope = architect.value?.counter_scope?.trim().replace(NOTHING, '');
  return {
    ...proposal,
    items,
    exclusions: mergedExclusions([...proposal.exclusions, ...further], locked({ items })),
    round: {
      title: 'Scope',
      verdict: moderator?.verdict ?? `Must-haves: ${outcomesOf(points)}.`,
      points,
      remarks: counterScope ? [`The architect would draw the scope like this: ${counterScope}`] : [],
      ...citationsAndGaps(opening, architect, advocate, reply),
    },
  };
}

function askForStances(
  context: RoleContext,
  proposed: readonly { id: string }[],
  material: Record<string, unknown>,
): Flow<[Answer<typeof architectSchema>, Answer<typeof advocateSchema>]> {
  const eachOnce = ({ items }: { items: { id: string }[] }): string[] => answeredOnce(proposed, items);
  const feasible = { task: 'scope-architect', material, answer: json(architectSchema, eachOnce) };
  const smaller = { task: 'scope-advocate', material, answer: json(advocateSchema, eachOnce) };
  return all([
    askRole('round-1/architect', context, 'architect', feasible),
    askAdvocate('round-1/advocate', context, smaller),
  ]);
}

function* replyTo(
  contested: readonly { id: string }[],
  context: RoleContext,
  material: Record<string, unknown>,
): Flow<Answer<typeof replySchema>> {
  if (contested.length === 0) return { role: 'product-manager' };
  return yield* askRole('round-1/reply', context, 'product-manager', {
    task: 'scope-reply',
    values: { ids: contested.map((item) => item.id).join(', ') },
    material,
    answer: json(replySchema, ({ items }) => answeredOnce(contested, items)),
  });
}

function withStances(
  { id, requirement, because }: Pick<ScopeItem, 'id' | 'requirement' | 'because'>,
  taken: StancesByRole,
): ScopeItem {
  const [architect, advocate, reply] = [taken.architect, taken.advocate, taken.reply].map((given) => withId(given, id));
  const positions = [
    ...position('architect', architect),
    ...position('advocate', advocate),
    ...position('product-manager', reply),
  ];
  return {
    id,
    requirement,
    because,
    positions,
    size: architect?.size,
    trap: architect?.hidden_complexity?.replace(NOTHING, '') || undefined,
    assumptions: advocate?.assumptions ?? [],
    status: scopeStatus([architect, advocate], reply),
  };
}

/** The user settles a dispute at once, since the design depends on it. */
function* settleDispute(item: ScopeItem): Flow<ScopeItem> {
  if (item.status !== 'unresolved') return item;
  const statuses: Record<string, ScopeStatus> = { lock: 'locked', defer: 'deferred', reject: 'rejected' };
  const answer = yield* question(`round-1/dispute-${item.id}`, {
    text: [`Unresolved: [${item.id}] ${mustHaveWording(item)}`, ...item.positions].join('\n'),
    choices: { lock: 'Build it now', defer: 'Leave it for later', reject: 'Do not build it' },
  });
  return { ...item, status: statuses[answer] ?? 'deferred', byUser: true };
}

const pointOf = ({ id, requirement, positions, status, byUser }: ScopeItem): Point => ({
  id,
  claim: requirement,
  positions,
  outcome: byUser ? `unresolved, then ${status} by the user` : status,
});
