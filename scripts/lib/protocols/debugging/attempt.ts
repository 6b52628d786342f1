// One try at a bug, the same in every protocol: a fixer's edit, the gate, and a critic if the gate lets it through.
import { clip } from '../../base/text.ts';
import { gist } from '../../report/gist.ts';
import { type AgentFailure, type AgentStep, failureOf } from '../../run/agent.ts';
import { action, agent, type Flow, within } from '../../run/flow.ts';
import { emit } from '../../run/steps.ts';
import { type Case, caseMaterial, isHalt } from './case.ts';
import { type Critique, challengesOf } from './critique.ts';
import { type Diagnosis, evidenceLevel } from './diagnosis.ts';
import { type Fix, type FixOrder, holdReproducer, makeFix, readFixChange } from './fix.ts';
import { type Gate, gateMaterial } from './gate.ts';
import { CRITERIA, failing, type Scorecard, scoreFix, verdictOn } from './scorecard.ts';
import { NOTHING_RUN, type Prediction, type Verification, verify } from './verify.ts';
import { openWorktree } from './worktree.ts';

export const ATTEMPT_CALLS = 2;
const MAX_QUOTED_PATCH = 30_000;
const MAX_GIST = 300;

export interface Attempt<Review extends Critique = Critique> {
  diagnosis: Diagnosis;
  fix: Fix;
  /** Null if the fixer left nothing to check. */
  checks: Verification | null;
  critique: Review | null;
  scorecard: Scorecard;
  verdict: 'fixed' | 'unproven' | 'failed';
  /** Why the fixer or the critic gave no answer. */
  failure?: AgentFailure;
  /** The critic's worktree. */
  reviewedIn?: string;
  rolledBack?: boolean;
}

export interface AttemptOrder<Review extends Critique> extends Pick<FixOrder, 'folder' | 'maxLines' | 'continues'> {
  bug: Case;
  gate: Gate;
  diagnosis: Diagnosis;
  prediction?: Prediction;
  earlier: readonly Attempt[];
  /** What the protocol calls the three parts. */
  steps: Record<'fix' | 'verify' | 'critique', string>;
  critic: Pick<AgentStep<Review>, 'task' | 'values' | 'material' | 'answer'>;
  /** A fix to examine again, in place of a new one. */
  standing?: Fix;
}

export function* attempt<Review extends Critique>(order: AttemptOrder<Review>): Flow<Attempt<Review>> {
  const { bug, diagnosis, earlier, steps } = order;
  const found = { skill: bug.skill, iteration: earlier.length + 1, evidence: evidenceLevel(diagnosis) };
  yield* emit(`${steps.fix}/event`, 'issue_found', found);
  const fix = order.standing ?? (yield* within(steps.fix, makeFix(fixOrderOf(order), briefing(order))));
  if (fix.account?.outcome !== 'changed') {
    const nothing = { checks: null, critique: null, scorecard: scoreFix(NOTHING_RUN, null) };
    return { diagnosis, fix, ...nothing, verdict: 'failed', failure: fix.failure };
  }

  const checked = yield* within(steps.verify, check(order, fix, null));
  if (checked.verdict === 'failed') return checked;
  const reviewed = yield* within(steps.critique, criticize(order, checked));
  if (reviewed.verdict === 'failed' || order.folder) return reviewed;
  return yield* within(`${steps.verify}/again`, keepCurrent(order, reviewed));
}

/** Why an attempt did not end the matter, a reason each. */
export function shortcomings({ fix, scorecard, critique }: Attempt): string[] {
  if (fix.account?.outcome !== 'changed') return [`No fix was made: ${fix.account?.summary ?? fix.failure?.reason}`];
  const failed = failing(scorecard).filter((each) => each !== 'cause');
  return [
    ...failed.map((each) => `${CRITERIA[each]}: no. ${scorecard[each].evidence}`),
    ...challengesOf(critique).map(({ topic, note }) => `The critic, on ${topic.replaceAll('_', ' ')}: ${note}`),
  ];
}

/** As much of each of a model's statements as a notice carries. Briefs and the report have them whole. */
export const gists = (statements: string[]): string[] => statements.map((each) => gist(each, MAX_GIST));

export const failureNotice = (number: number, made: Attempt): string =>
  `Try ${number} failed. ${gists(shortcomings(made)).join(' ')}`;

export function historyMaterial(attempts: readonly Attempt[]): Record<string, unknown> {
  const { proof, suite, related, prediction, tools = [], symptoms = [] } = attempts.at(-1)?.checks ?? {};
  const pairs = [prediction, ...symptoms, ...tools].map((pair) => pair?.after);
  const failures = [proof?.output.fix, suite?.fix, related, ...pairs].flatMap((run) =>
    run?.passed === false ? run : [],
  );
  return {
    'Earlier attempts': attempts.map((each, at) => ({
      attempt: at + 1,
      hypothesis: each.diagnosis.root_cause,
      fix: each.fix.account?.summary,
      failed_because: shortcomings(each),
      rolled_back: each.rolledBack,
    })),
    'What failed after the last one': failures.map(({ command, output }) => ({ command, output })),
  };
}

const briefing = ({ bug, gate, diagnosis, earlier }: AttemptOrder<Critique>): Record<string, unknown> => ({
  ...caseMaterial(bug),
  'The diagnosis': diagnosis,
  ...gateMaterial(gate),
  ...historyMaterial(earlier),
});

const fixOrderOf = (order: AttemptOrder<Critique>): FixOrder => ({
  ...order,
  earlier: order.earlier.map(({ fix }) => fix),
  refused: order.earlier.filter(({ checks, verdict }) => checks && verdict === 'failed').map(({ fix }) => fix.id),
});

function* check<Review extends Critique>(
  order: AttemptOrder<Review>,
  fix: Fix,
  critique: Review | null,
): Flow<Attempt<Review>> {
  const { bug, gate, diagnosis, prediction, earlier } = order;
  const last = earlier.at(-1);
  const checks = yield* verify({ bug, gate, prediction, tree: fix.tree }, last && failing(last.scorecard));
  const scorecard = scoreFix(checks, critique);
  const failures = failing(scorecard).length;
  if (checks.proof || checks.suite) {
    const outcome = checks.proof?.verdict ?? checks.suite?.verdict;
    const fields = { skill: bug.skill, check: 'gate', outcome, tests: checks.suite?.passed, failures };
    yield* emit('event', failures > 0 ? 'test_failed' : 'test_passed', fields);
  }
  return { diagnosis, fix, checks, critique, scorecard, verdict: verdictOn(scorecard, critique) };
}

function* criticize<Review extends Critique>(
  order: AttemptOrder<Review>,
  checked: Attempt<Review>,
): Flow<Attempt<Review>> {
  const { fix, checks } = checked;
  const { cause: _, ...byCode } = checked.scorecard;
  const folder = yield* openWorktree('worktree', 'critic', fix.tree);
  const material = {
    ...briefing(order),
    "The fixer's account": fix.account,
    'The diff': clip(fix.patch, MAX_QUOTED_PATCH),
    'What code found': byCode,
    'Tests that the fix rewrote, and that fail in their old form': checks?.suite?.old_form_failures,
    ...order.critic.material,
  };
  const outcome = yield* agent('critic', {
    ...order.critic,
    role: 'critic',
    material,
    workspace: { access: 'edit', folder },
    until: isHalt,
  });
  if (!outcome.ok) return { ...checked, failure: failureOf(outcome) };

  const critique = outcome.value;
  const scorecard = scoreFix(checks ?? NOTHING_RUN, critique);
  const verdict = verdictOn(scorecard, critique);
  const findings = challengesOf(critique).length;
  yield* emit('event', 'review_complete', { skill: order.bug.skill, outcome: verdict, findings });
  return { ...checked, critique, scorecard, verdict, reviewedIn: folder };
}

/** A proof is void once the tree changes, and the user may have gone on working while the critic read. */
function* keepCurrent<Review extends Critique>(
  order: AttemptOrder<Review>,
  reviewed: Attempt<Review>,
): Flow<Attempt<Review>> {
  const { fix, critique } = reviewed;
  const fixOrder = fixOrderOf(order);
  const tree = yield* holdReproducer('tree', fixOrder);
  if (tree === fix.tree) return reviewed;
  const { id, files, patch } = yield* action('change', ({ project }) =>
    readFixChange(project, { ...fixOrder, earlier: [fix] }, tree, tree),
  );
  return { ...reviewed, ...(yield* check(order, { ...fix, tree, id, files, patch }, critique)) };
}
