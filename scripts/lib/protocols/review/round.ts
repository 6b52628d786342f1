// The blind round, and what every step of a review shares.
import { type AgentFailure, type AgentStep, failureOf } from '../../run/agent.ts';
import { action, agent, all, type Flow } from '../../run/flow.ts';
import { voter } from '../../run/players.ts';
import type { Absence } from '../../seats/seat.ts';
import type { Snapshot } from '../../workspace/snapshot.ts';
import { personaValues } from '../council/members.ts';
import { type Member, nameOf } from '../council/record.ts';
import { findingsFormat } from './answers.ts';
import type { Change } from './change.ts';
import type { Claim, Finding, PlacedClaim, Severity } from './findings.ts';
import { type Ledger, takeIds } from './ledger.ts';
import { mergeClaims } from './merge.ts';
import { placeClaims } from './place.ts';
import type { TestPolicy } from './test-runner.ts';

const PARTS_AT_ONCE = 2;
const MAX_NAMED_FILES = 60;

export interface Reviewers {
  members: Member[];
  /** Seats that the user named, and that cannot sit. */
  missing: Absence[];
  /** How many must answer for each part. */
  needed: number;
  snapshot: Snapshot;
  /** Seconds for each answer. */
  timeout?: number;
  /** What every brief holds, by heading: the intent, the constraints and the project's rules. */
  background: Record<string, unknown>;
  /** Null if no test is asked for. */
  tests: TestPolicy | null;
}

/** What one member said in one step. */
export interface Answer {
  member: string;
  step: 'read' | 'retest' | 'examine';
  /** Of the diff, from 1. */
  part?: number;
  text: string;
  failure?: AgentFailure;
}

/** A review so far. Each phase takes it and gives it on. */
export interface Review {
  reviewers: Reviewers;
  change: Change;
  /** The ledger as the review found it, and where it is kept. */
  earlier: Ledger;
  ledgerFile?: string;
  findings: Finding[];
  /** Claims whose quote is neither in the code nor removed from it. */
  unplaced: Claim[];
  /** One of those that is this grave leaves the change unread. `council --diff` only sets it apart. */
  serious?: Severity;
  answers: Answer[];
  /** Set if too few seats could sit: why, and what would help. */
  advice?: string;
}

export const nameIn = ({ reviewers }: Review, key: string): string => nameOf(reviewers, key);

/** Every member reads every part. Code finds each quoted line, merges like claims, and numbers the new findings. */
export function* readBlind(review: Review): Flow<Review> {
  const { reviewers, change, earlier, ledgerFile } = review;
  const readings = yield* all(
    reviewers.members.map((member) =>
      all(
        change.parts.map((_, at) => readPart(review, member, at + 1)),
        PARTS_AT_ONCE,
      ),
    ),
  );
  const given = readings.flat().flatMap(({ claims }) => claims);
  const claims = yield* action('round-1/count/places', ({ project }) =>
    placeClaims(project, reviewers.snapshot.folder, change, given),
  );
  const merged = mergeClaims(
    claims.filter((claim): claim is PlacedClaim => Boolean(claim.place)),
    review.findings,
    change.readable,
  );
  const fresh = merged.filter(({ id }) => !id);
  const first =
    ledgerFile && fresh.length > 0
      ? yield* action('round-1/count/ids', ({ project, run }) => takeIds(project, ledgerFile, run, fresh.length))
      : earlier.next;
  return {
    ...review,
    findings: merged.map((finding) => ({ ...finding, id: finding.id || `F${first + fresh.indexOf(finding)}` })),
    unplaced: claims.filter(({ place }) => !place),
    answers: readings.flat().map(({ answer }) => answer),
  };
}

function* readPart(
  { reviewers, change, findings }: Review,
  member: Member,
  part: number,
): Flow<{ answer: Answer; claims: Claim[] }> {
  const { parts, paths, unread } = change;
  const isIncrement = change.increment !== null;
  const dismissed = findings
    .filter(({ state }) => state === 'dismissed')
    .map(({ claims: [{ place, title }], reason }) => `${place.path}:${place.line}: ${title} (${reason})`);
  const split = parts.length > 1 && { part, parts: parts.length };
  const { answer, value } = yield* ask(
    `round-1/${member.key}${split ? `/part-${part}` : ''}`,
    reviewers,
    member,
    'read',
    {
      task: 'review/read',
      values: {
        persona: personaValues(member),
        split,
        isIncrement,
        dismissed: dismissed.length > 0,
        tests: Boolean(reviewers.tests),
      },
      material: {
        'All changed files': (split || isIncrement) && few(paths),
        'Changed, and not shown': few(unread.map(({ path, reason }) => `${path} (${reason})`)),
        Dismissed: few(dismissed),
        Diff: parts[part - 1],
      },
      answer: findingsFormat(Boolean(reviewers.tests)),
    },
  );
  const author = { member: member.key, seat: member.seat?.record ?? 'subagent' };
  return { answer: { ...answer, part }, claims: value?.findings.map((claim) => ({ ...claim, ...author })) ?? [] };
}

const few = (items: readonly string[]): readonly string[] =>
  items.length > MAX_NAMED_FILES
    ? [...items.slice(0, MAX_NAMED_FILES), `and ${items.length - MAX_NAMED_FILES} more`]
    : items;

export function* ask<T>(
  name: string,
  { background, snapshot, timeout }: Reviewers,
  member: Member,
  step: Answer['step'],
  spec: Pick<AgentStep<T>, 'task' | 'values' | 'material' | 'answer'>,
): Flow<{ answer: Answer; value?: T }> {
  const outcome = yield* agent(name, {
    ...spec,
    role: 'councillor',
    material: { ...background, ...spec.material },
    player: voter(member.seat),
    workspace: { access: 'read', snapshot },
    timeout,
  });
  const answer = { member: member.key, step, text: outcome.text };
  return outcome.ok ? { answer, value: outcome.value } : { answer: { ...answer, failure: failureOf(outcome) } };
}
