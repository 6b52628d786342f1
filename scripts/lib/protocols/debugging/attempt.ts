// One try at a bug, the same in every protocol. It goes through `makeFix`, `verifyFix` and `critiqueFix` in that order,
// and each of them hands on an attempt that has failed as it came.
import type { Change, EditTask } from '../../change/edit.ts';
import type { Prediction, Verification } from '../../change/verify.ts';
import { gist } from '../../report/gist.ts';
import type { AgentFailure } from '../../run/agent.ts';
import type { Case } from './case.ts';
import type { Critique } from './critique.ts';
import type { Diagnosis } from './diagnosis.ts';
import type { Account } from './fix.ts';
import { type Gate, gateMaterial } from './gate.ts';
import { CRITERIA, challengesOf, failing, type Scorecard } from './scorecard.ts';

export const ATTEMPT_CALLS = 2;
const MAX_GIST = 300;

export interface FixTask {
  bug: Case;
  gate: Gate;
  diagnosis: Diagnosis;
  prediction?: Prediction;
  earlier: readonly Attempt[];
  /** A worktree; without one, the user's own tree. */
  folder?: string;
  /** More changed lines than this, tests aside, need a reason. */
  maxLines?: number;
  continues?: string;
  /** The last attempt is right, but for the lint or the build. */
  tidying?: boolean;
}

/** `seat` is the key of the seat that made it, if one did. */
export type Fix = Change & { account: Account | null; seat?: string };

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

export const editTaskOf = ({ bug, gate, folder, earlier }: FixTask): EditTask => ({
  base: bug.base,
  folder,
  bySeat: bug.players !== undefined,
  frozen: gate.reproducer?.frozen,
  earlier: [...(bug.from?.edited ?? []), ...earlier.flatMap(({ fix }) => fix.files)],
});

/** What the fixer and the critic are told. */
export const taskMaterial = ({ gate, diagnosis, earlier }: FixTask): Record<string, unknown> => ({
  'The diagnosis': diagnosis,
  ...gateMaterial(gate),
  ...historyMaterial(earlier),
});

/** Why an attempt did not end the matter, a reason each. */
export function shortcomings({ fix, scorecard, critique, failure }: Attempt): string[] {
  if (fix.account?.outcome !== 'changed') return [`No fix was made: ${fix.account?.summary ?? failure?.reason}`];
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
