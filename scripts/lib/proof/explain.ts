// The words for each way in which a check can end.

import { duration, plural } from '../base/text.ts';
import { quoted, someOf } from '../report/gist.ts';
import type { Judgement } from './rules/judge.ts';
import type { RoundsOutcome } from './rules/rounds.ts';
import type { Explanation, Proof, SuiteComparison, Turns, Verdict } from './types.ts';

export const SETUP_FAILED = 'Read its output, and mend the command or the code that it builds.';

export const RAN_NO_TEST = 'Mend the cause, so that the test runs to its end and passes.';

/** How the base fared, such as "failed 4 of 4 runs". A time-out is called one. */
export function baseRuns({ base_runs, base_failures, base_timeouts = 0 }: Turns): string {
  const share = `${base_failures} of ${plural(base_runs, 'run')}`;
  if (base_timeouts === 0) return `failed ${share}`;
  return base_timeouts === base_failures ? `timed out in ${share}` : `failed ${share} (${base_timeouts} timed out)`;
}

export const fixRuns = ({ turns, output }: Proof): string =>
  `${output.fix?.ended === 'timed-out' ? 'timed out in' : 'failed'} ${turns.fix_failures} of ${plural(turns.fix_runs, 'run')}`;

export function explainOutcome(
  outcome: RoundsOutcome,
  { turns, output }: Pick<Proof, 'turns' | 'output'>,
  lastOnBase: Judgement | undefined,
): Explanation & { verdict: Verdict } {
  switch (outcome) {
    case 'not_reproduced':
      return { verdict: outcome, ...explainNoFailure(lastOnBase) };
    case 'too_rare':
      return { verdict: 'inconclusive', ...explainTooRare(turns.base_failures, turns.base_runs) };
    case 'not_fixed': {
      const how = output.fix?.ended === 'timed-out' ? 'times out' : 'fails';
      const reason = `The reproducer ${how} on the fix${turns.fix_runs > 1 ? `, in run ${turns.fix_runs}` : ''}.`;
      return { verdict: outcome, reason, next: 'Read its output there, and look for the cause again.' };
    }
    case 'established': {
      const onFix = turns.base_timeouts
        ? `passed all ${turns.fix_runs} on the fix, the last in ${duration(output.fix?.ms ?? 0)}`
        : 'none on the fix';
      const reason = `The reproducer ${baseRuns(turns)} on the base, and ${onFix}.`;
      return { verdict: 'proven', reason, next: 'Commit the fix together with its reproducer.' };
    }
  }
}

/** Why a run of the base says nothing about the bug, if that is so. */
export function explainObstacle(judgement: Judgement): Explanation | undefined {
  switch (judgement.kind) {
    case 'cannot-start':
      return {
        reason: `The reproducer could not start: ${quoted(judgement.line)}.`,
        next: 'Check the command, or install what it needs with --setup.',
      };
    case 'unbuilt':
      return {
        reason: `The reproducer needs ignored files that worktrees are not given: ${quoted(judgement.missing.line)}.`,
        next: 'Build them on each side with --setup.',
      };
    case 'lacks':
      return {
        reason: `The base fails only for lack of the ${judgement.missing.kind} ${quoted(judgement.missing.name)}, which the fix adds, so any fix would pass.`,
        next: 'Reproduce the bug through code that the base has. Name a test helper with --test-file, or this very error with --expect if it is the bug.',
      };
    default:
      return undefined;
  }
}

export const explainNoFailure = (judgement: Judgement | undefined): Explanation =>
  judgement?.kind === 'other-failure'
    ? {
        reason: 'The reproducer fails on the base, but not with the expected output.',
        next: 'Compare its output with --expect, which does not match quoted source code.',
      }
    : {
        reason: 'The reproducer passes on the base, so it does not show the bug.',
        next: 'Make it fail without the fix. Add --flaky if the bug shows only at times.',
      };

export const explainTooRare = (failures: number, runs: number): Explanation => ({
  reason: `The base failed ${failures} of ${plural(runs, 'run')}, too few to tell a fix from luck.`,
  next: 'Make the reproducer fail more often, for example by looping in it or adding load.',
});

export const explainLockFiles = (paths: string[]): Explanation => ({
  reason: `The change touches ${someOf(paths)}, but both sides would run with the packages that are installed now.`,
  next: 'Install on each side with --setup, for example --setup "npm ci".',
});

export const explainHarness = (paths: string[]): Explanation => ({
  reason: `The change to ${someOf(paths)} concerns how tests are run or judged, and with it alone the base passes.`,
  next: 'Mend the code under test. If that file is the code under test, say so with --source-file.',
});

export const explainScripts = (names: string[]): Explanation => ({
  reason: `The fix changes the package script ${someOf(names)}, and with that change alone the base passes.`,
  next: 'A mended script and a disarmed one look alike. Give a reproducer that checks the outcome itself.',
});

/** For a suite that did not hold. */
export function explainSuite({ verdict, reason, weakened }: SuiteComparison): Explanation {
  if (verdict === 'inconclusive')
    return { reason, next: 'Read the output of the suite, and check --suite, --setup and --timeout.' };
  const next = weakened?.length
    ? 'Mend what the fix broke. If the rewrite is right, have it assert the new behaviour, or commit it before the fix.'
    : 'The reproducer passes. Mend what the fix broke, and prove it again.';
  return { reason, next };
}
