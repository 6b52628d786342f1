// The review, for a protocol that has made a change: `openReview`, then `holdReview`. It keeps its ledger in no file.
import { action, type Flow } from '../../run/flow.ts';
import type { Players } from '../../run/players.ts';
import type { Snapshot } from '../../workspace/snapshot.ts';
import { memberFor } from '../council/members.ts';
import type { Member } from '../council/record.ts';
import { readRules } from './base.ts';
import { isTooLarge, readChange } from './change.ts';
import { examine, testFindings } from './examine.ts';
import { declareCalls, majorityOf } from './frame.ts';
import { EMPTY_LEDGER, type Ledger } from './ledger.ts';
import { type FindingJson, findingJson, type Outcome, outcomeOf } from './outcome.ts';
import { followFindings } from './place.ts';
import { type Review, readBlind } from './round.ts';
import type { TestPolicy } from './test-runner.ts';
import { recheck } from './tests.ts';

interface TreeReviewRequest {
  base: string;
  snapshot: Snapshot;
  /** Only these files belong to the change. */
  paths?: readonly string[];
  /** Every one of them reviews, so pass fewer for fewer calls. */
  players: Players;
  intent: string;
  constraints?: readonly string[];
  /** For the findings' tests. The caller has had the setup approved. */
  setup?: string;
  timeout?: number;
  /** By default they run only in the sandbox, and nobody is asked. */
  tests?: Partial<Pick<TestPolicy, 'sandbox' | 'ask' | 'mayAsk' | 'feature'>>;
  /** The `ledger` of the review before. Only what has changed since is sent, and its findings are followed up. */
  earlier?: Ledger;
}

export interface TreeReview extends Pick<Outcome, 'outcome' | 'unread' | 'ledger'> {
  findings: FindingJson[];
  fixed: FindingJson[];
}

const SUBAGENT: Member = { key: 'subagent', name: 'Subagent', vendor: 'host', seat: null };

/** The most calls for each reviewer of a change in one part, which the caller announces. A longer one announces its own. */
export const CALLS_A_REVIEWER = 3;

/** All that code does first, so that the caller can start agents of its own together with the reviewers. */
export function* openReview(request: TreeReviewRequest): Flow<Review> {
  const { base, snapshot, paths, players, intent, constraints, setup, timeout, earlier = EMPTY_LEDGER } = request;
  const opened = yield* action('frame/change', async ({ project }) => {
    const change = await readChange(project, { base, tree: snapshot.tree, paths, reviewed: earlier.reviewed?.patch });
    return {
      change,
      rules: await readRules(project, change),
      findings: await followFindings(project, change, earlier.findings),
    };
  });
  const { change, findings, rules } = opened;
  const everyone = [...(players.subagents ? [SUBAGENT] : []), ...players.seats.map(memberFor)];
  const members = isTooLarge(change) ? [] : everyone;
  const tests = { sandbox: true, mayAsk: false, setup, timeout, ...request.tests };
  const background = { Intent: intent, Constraints: constraints, "The project's rules": rules };
  const reviewers = { members, missing: [], needed: majorityOf(members.length), snapshot, background, tests };
  const review: Review = { reviewers, change, earlier, findings, serious: 'high', unplaced: [], answers: [] };
  if (change.parts.length > 1) yield* declareCalls(review);
  return yield* recheck(review);
}

/** It never ends the run: a change that it cannot review is `incomplete`. */
export function* holdReview(review: Review): Flow<TreeReview> {
  const read = yield* readBlind(review);
  const { outcome, open, fixed, unread, ledger } = outcomeOf(yield* examine(yield* testFindings(read)));
  return { outcome, findings: open.map(findingJson), fixed: fixed.map(findingJson), unread, ledger };
}
