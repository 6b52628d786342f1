// Who plays each role, and what all of them are told.

import * as z from 'zod';
import { distinct } from '../../base/lists.ts';
import { filled } from '../../base/schemas.ts';
import { listed } from '../../base/text.ts';
import type { CheckedCitation } from '../../evidence/citation.ts';
import type { AgentStep, AnswerFormat } from '../../run/agent.ts';
import { type Checked, citedIn, json } from '../../run/brief/answers.ts';
import { agent, type Flow, Halt } from '../../run/flow.ts';
import { type Players, playerFor } from '../../run/players.ts';
import type { Snapshot } from '../../workspace/snapshot.ts';
import type { Fit } from './fit.ts';
import type { Mode } from './mode.ts';

const ROLE_NAMES = {
  scout: 'Scout',
  'product-manager': 'Product manager',
  architect: 'Architect',
  advocate: "Devil's advocate",
  moderator: 'Moderator',
  specialist: 'Specialist',
};
type Role = keyof typeof ROLE_NAMES;

interface Asking {
  players: Players;
  snapshot: Snapshot;
  timeout?: number;
  /** Material for every role. */
  material: Record<string, unknown>;
}

export interface RoleContext extends Asking {
  mode: Mode;
  fit: Fit;
}

/** A role's answer, or why there is none. */
export interface RoleAnswer<T> {
  role: Role;
  value?: T;
  failure?: string;
}

export type Answer<Schema> = RoleAnswer<Checked<z.infer<Schema>>>;

/** One thing that was argued over, with what each role said and how it ended. */
export interface Point<Outcome extends string = string> {
  id: string;
  claim: string;
  positions: string[];
  outcome: Outcome;
}

/** A round as the plan records it. */
export interface RecordedRound {
  title: string;
  /** In the moderator's words where there was a dispute, and else in ours. */
  verdict: string;
  points: Point[];
  remarks?: string[];
  citations: (CheckedCitation & { note: string })[];
  /** Each debater who gave no answer. */
  gaps: string[];
}

type RoleTask<T> = Pick<AgentStep<T>, 'task' | 'values' | 'material' | 'answer'>;

export const verdictSchema = z.object({ verdict: filled.describe('50 words at most, and no ids such as M1 or R2') });

export const withMaterial = (context: RoleContext, more: object): RoleContext => ({
  ...context,
  material: { ...context.material, ...more },
});

export function* askRole<T>(name: string, context: Asking, role: Role, asked: RoleTask<T>): Flow<RoleAnswer<T>> {
  const { players, snapshot, timeout } = context;
  const player = playerFor(players, role === 'advocate' ? 'outsider' : 'lead');
  const material = { ...context.material, ...asked.material };
  const workspace = { access: 'read', snapshot } as const;
  const outcome = yield* agent(name, {
    ...asked,
    task: `planning/${asked.task}`,
    role,
    material,
    player,
    workspace,
    timeout,
  });
  return outcome.ok ? { role, value: outcome.value } : { role, failure: outcome.reason };
}

/** Lite has no advocate, and its silence there is no gap. */
export function* askAdvocate<T>(name: string, context: RoleContext, asked: RoleTask<T>): Flow<RoleAnswer<T>> {
  return context.mode === 'lite' ? { role: 'advocate' } : yield* askRole(name, context, 'advocate', asked);
}

/** Only a dispute needs wording. Without one, or if the moderator fails, there is no answer, and code words the verdict. */
export function* moderate<T>(
  name: string,
  context: RoleContext,
  disputed: boolean,
  asked: RoleTask<T>,
): Flow<T | undefined> {
  return disputed ? (yield* askRole(name, context, 'moderator', asked)).value : undefined;
}

/** Asks for the fields of `shown` alone, and still takes the others. */
export const showing = <T>(shown: z.ZodType, answer: AnswerFormat<T>): AnswerFormat<T> => ({
  ...answer,
  shape: json(shown).shape,
});

/** "2 met and 1 unresolved" */
export function outcomesOf(points: readonly Point[]): string {
  const count = (wanted: string): number => points.filter(({ outcome }) => outcome === wanted).length;
  return listed(distinct(points.map(({ outcome }) => outcome)).map((outcome) => `${count(outcome)} ${outcome}`));
}

/** For an answer without which there is nothing to debate. */
export function required<T>({ role, value, failure }: RoleAnswer<T>, what: string): T {
  if (value !== undefined) return value;
  throw new Halt(
    `No plan was made: the ${ROLE_NAMES[role].toLowerCase()} gave no ${what} (${failure}).`,
    "The answers so far are in the run's folder under .conclave/runs. Mend the cause, and plan again.",
  );
}

/** What a round's record takes from the answers, whatever their shape. */
export const citationsAndGaps = (...answers: RoleAnswer<unknown>[]): Pick<RecordedRound, 'citations' | 'gaps'> => ({
  citations: answers.flatMap(({ role, value }) => citedIn(value).map((each) => ({ ...each, note: ROLE_NAMES[role] }))),
  gaps: answers.flatMap(({ role, failure }) => (failure ? `${ROLE_NAMES[role]} gave no answer (${failure}).` : [])),
});

export const position = (role: Role, given: { stance: string; reason: string } | undefined): string[] =>
  given ? [`${ROLE_NAMES[role]} (${given.stance}): ${given.reason}`] : [];

export const claimsThat = <Outcome extends string>(
  points: readonly Point<Outcome>[],
  ended: NoInfer<Outcome>,
): string[] => points.flatMap(({ claim, outcome }) => (outcome === ended ? claim : []));
