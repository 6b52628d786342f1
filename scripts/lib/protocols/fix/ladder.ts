// The rules of a fix run: who tries next, what each try comes to, and how the run ends.
import { distinctBy } from '../../base/lists.ts';
import type { Change } from '../../change/edit.ts';
import { type Disagreement, rank } from '../../change/rank.ts';
import { brokenTool, type Verification } from '../../change/verify.ts';
import { warningText } from '../../proof/blocks.ts';
import type { CommandResult, Verdict, Warning } from '../../proof/types.ts';
import { quoted, someOf } from '../../report/gist.ts';
import type { AgentFailure } from '../../run/agent.ts';
import type { Seat } from '../../seats/seat.ts';

/** No critic reads these fixes, so a warning of these kinds keeps one from winning. */
const BINDING: Warning['kind'][] = ['special_case', 'test_replaced', 'ignored_file'];

/** A seat, or null for a subagent of the host. */
export type Fixer = Seat | null;

export interface Assignment {
  /** Counts the run's tries from 1. */
  number: number;
  fixer: Fixer;
  /** The fixer's key, with a number if it makes several candidates at once. */
  name: string;
  /** The fixer's own try that has failed, and whose worktree it keeps. */
  reworks?: Candidate;
  /** The failed tries that it is told of. */
  told: Candidate[];
}

export interface Judgement {
  verdict: Verdict;
  reason: string;
  /** The run that shows what failed. */
  failing?: CommandResult | null;
  /** What keeps a fix that works from winning. */
  doubts: string[];
}

export interface Candidate extends Omit<Assignment, 'told'>, Judgement {
  folder: string;
  summary: string;
  change: Change;
  /** Tests aside. */
  diff: string;
  checks: Verification;
}

/** A try whose fixer gave no answer. */
export interface FailedCall extends Pick<Assignment, 'fixer' | 'name'> {
  failure: AgentFailure;
}

export type Try = Candidate | FailedCall;
export type Outcome = 'fixed' | 'not_reproduced' | 'unresolved' | 'disputed' | 'unproven';

export const nameOf = (fixer: Fixer): string => fixer?.key ?? 'subagent';
export const candidatesIn = (tries: readonly Try[]): Candidate[] => tries.filter((each) => 'verdict' in each);
export const failuresIn = (tries: readonly Try[]): FailedCall[] => tries.filter((each) => 'failure' in each);
export const isProven = ({ verdict }: Judgement): boolean => verdict === 'proven';
/** It works where it was made: it is proven, or fails only for want of a file that git ignores. */
export const works = (judged: Judgement): boolean => isProven(judged) || judged.doubts.length > 0;
export const isClean = (judged: Judgement): boolean => isProven(judged) && judged.doubts.length === 0;
export const isOutOfCalls = (tries: readonly Try[]): boolean =>
  failuresIn(tries).some(({ failure }) => failure.kind === 'no-calls-left');

/** A suite that says nothing even about the base will say nothing about another fix. */
export const cannotBeJudged = ({ checks: { suite } }: Pick<Candidate, 'checks'>): boolean =>
  suite?.verdict === 'inconclusive' && suite.compared_by === 'exit-code' && suite.base?.passed === false;

/** `touched` are the files that the fixer changed. */
export function judge(checks: Verification, touched: readonly string[] = []): Judgement {
  const { proof, suite } = checks;
  if (!proof) return { verdict: 'not_fixed', reason: 'It changed nothing, or only the frozen reproducer.', doubts: [] };
  const { verdict, reason, warnings, output } = proof;
  const doubts = warnings.filter(({ kind }) => BINDING.includes(kind)).map(warningText);
  // Code has seen the reproducer fail, so what makes it pass on the base is the fixer's part in it.
  const own = verdict === 'not_reproduced' ? touched.filter((path) => proof.laid_over.includes(path)) : [];
  if (own.length > 0) {
    const why = `It changes what the reproducer checks, in ${someOf(own)}, which then passes without any fix.`;
    return { verdict, reason: why, doubts: [] };
  }
  if (verdict !== 'proven') {
    return { verdict, reason, failing: suite?.fix ?? output.fix, doubts: verdict === 'not_fixed' ? doubts : [] };
  }

  const broken = brokenTool(checks);
  const regressed = (why: string, failing: Judgement['failing']): Judgement => {
    return { verdict: 'regressed', reason: why, failing, doubts: [] };
  };
  if (suite?.new_failures.length) return regressed(`Its new tests fail: ${someOf(suite.new_failures)}.`, suite.fix);
  if (broken) return regressed(`${quoted(broken.command)} passed before the fix, and fails now.`, broken);

  const oldForm = (suite?.old_form_failures ?? []).filter((name) => !doubts.some((doubt) => doubt.includes(name)));
  if (oldForm.length > 0) doubts.push(`It rewrites tests that fail on it in their old form: ${someOf(oldForm)}.`);
  return { verdict, reason, doubts };
}

export const warningsOf = ({ checks }: Candidate): Warning[] => checks.proof?.warnings ?? [];

/** Why a try does not win; nothing for a clean one. */
export const shortcomings = (each: Candidate): string[] => (works(each) ? each.doubts : [each.reason]);

/** The tries to make now, side by side; none once the run is decided. */
export function nextTries(
  tries: readonly Try[],
  { fixers, candidates: wanted }: { fixers: readonly Fixer[]; candidates: number },
): Assignment[] {
  const made = candidatesIn(tries);
  if (isOutOfCalls(tries) || made.some(cannotBeJudged)) return [];
  const working = fixers.filter((fixer) => !failuresIn(tries).some((each) => each.fixer === fixer));

  const isToRework = (each: Candidate): boolean =>
    !works(each) && !each.reworks && working.includes(each.fixer) && !made.some(({ reworks }) => reworks === each);
  const due: Omit<Assignment, 'number'>[] = made
    .filter(isToRework)
    .map((each) => ({ fixer: each.fixer, name: each.name, reworks: each, told: [] }));
  const starts = made.filter(({ reworks }) => !reworks);
  // A fix that is to be held against another must owe nothing to it.
  const told = starts.length < wanted || made.some(works) ? [] : made;
  const fresh = made.length === 0 ? inTurn(working, wanted) : laterFixers(made, working, wanted, due.length > 0);
  for (const fixer of fresh) {
    const twins = wanted > 1 ? [...starts, ...due].filter((each) => each.fixer === fixer).length : 0;
    due.push({ fixer, name: twins > 0 ? `${nameOf(fixer)}-${twins + 1}` : nameOf(fixer), told });
  }
  return due.map((each, at) => ({ ...each, number: tries.length + at + 1 }));
}

const inTurn = (fixers: Fixer[], count: number): Fixer[] =>
  Array.from({ length: count }, () => fixers)
    .flat()
    .slice(0, count);

/** Those who fill the place of a seat that failed; or else one more, while no fix is clean and at most one is in doubt. */
function laterFixers(made: Candidate[], working: Fixer[], wanted: number, waits: boolean): Fixer[] {
  const starts = made.filter(({ reworks }) => !reworks).length;
  const untried = working.filter((fixer) => !made.some((each) => each.fixer === fixer));
  if (starts < wanted && untried.length > 0) return untried.slice(0, wanted - starts);

  const contenders = made.filter(works);
  if (waits || contenders.some(isClean) || contenders.length > 1) return [];
  // With nobody else left, a fresh try of the same model is the next seat.
  const mayRepeat = starts < 2 || contenders[0] === made.at(-1);
  return (untried.length > 0 || !mayRepeat ? untried : working).slice(0, 1);
}

/** Each fixer's best try, for `apply --seat`, the best of all first. One that code has refuted is no choice. */
export const choicesAmong = (made: readonly Candidate[]): Candidate[] =>
  distinctBy(
    [...made.filter(isClean), ...made.filter(works), ...made.filter((each) => each.verdict === 'inconclusive')],
    ({ name }) => name,
  );

export function decide(tries: readonly Try[], disagreements: Disagreement[]): { outcome: Outcome; winner?: Candidate } {
  const made = candidatesIn(tries);
  const [winner] = rank(made.filter(isClean), disagreements);
  if (winner) return { outcome: 'fixed', winner };
  if (made.some(isClean)) return { outcome: 'disputed' };
  const isOpen = made.some(isProven) || (!isOutOfCalls(tries) && choicesAmong(made).length > 0);
  return { outcome: isOpen ? 'unproven' : 'unresolved' };
}
