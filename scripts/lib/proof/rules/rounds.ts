// In which order the reproducer runs on the two sides, and when the runs are enough.
import type { CommandResult, Turns } from '../types.ts';

export type SideName = 'base' | 'fix';
export type RoundsOutcome = 'established' | 'not_reproduced' | 'too_rare' | 'not_fixed';

/** The runs so far. */
export class RunLog {
  readonly turns: Turns = { base_runs: 0, base_failures: 0, fix_runs: 0, fix_failures: 0 };
  /** Whether each run failed, in their order. */
  readonly failures: boolean[] = [];
  /** Time-outs after so long a wait that few of them can be afforded. */
  readonly hangs = { base: 0, fix: 0 };

  add(side: SideName, failed: boolean, hung = false): void {
    this.turns[side === 'base' ? 'base_runs' : 'fix_runs']++;
    if (failed) this.turns[`${side}_failures`]++;
    this.failures.push(failed);
    this.hangs[side] += Number(hung);
  }
}

const MAX_RUNS = 200;
const FIRST_FAILURES = 4;
const FAILURES_IN_ALL = 7;
/** More passes of the fix, which are quick, make up for fewer time-outs of the base. */
const HANG = { base: 2, fix: 12 };
const MIN_LIMIT_MS = 15_000;

/** How long the base may take over what the fix did in this time, before it counts as hanging. */
export const limitAfter = (ms: number): number => Math.max(MIN_LIMIT_MS, 10 * ms);

export const hasHung = ({ ended, ms }: CommandResult): boolean => ended === 'timed-out' && ms >= MIN_LIMIT_MS;

/** Where a reproduction stands after these runs of the base. */
export function reproductionStatus(
  runs: number,
  failures: number,
  flaky: boolean,
): 'open' | Exclude<RoundsOutcome, 'not_fixed'> {
  if (failures >= FAILURES_IN_ALL || (failures === runs && runs >= FIRST_FAILURES)) return 'established';
  if (runs > 0 && failures === 0 && !flaky) return 'not_reproduced';
  return runs >= MAX_RUNS ? 'too_rare' : 'open';
}

/**
 * The runs to make next, or how they ended. A fix that does nothing fails as often as the base, so by chance it gets
 * through only with four failures to none at once (at most 1 in 256) or seven to none in all (at most 1 in 128).
 *
 * The fix goes first, which catches a bug that shows on the first run alone. The opening, FB FFFBBB, ends in no way
 * that it begins, so no shorter cycle can follow it. Later rounds take their order from the Thue-Morse sequence.
 * Sides that are `apart` cannot count each other's runs, so a rhythm in the order of their results means nothing.
 */
export function nextRound(
  { turns, failures, hangs }: RunLog,
  flaky: boolean,
  apart = false,
): SideName[] | RoundsOutcome {
  if (failures.length === 0) return ['fix', 'base'];
  if (turns.fix_failures > 0 && (turns.base_failures > 0 || flaky || hangs.fix > 0)) return 'not_fixed';
  // A base that has not failed gets a second run, in case the bug shows on every other one.
  if (turns.fix_failures > 0) return turns.base_runs < 2 ? ['base'] : 'not_reproduced';
  if (hangs.base === turns.base_runs) return afterHang(turns);
  const status = reproductionStatus(turns.base_runs, turns.base_failures, flaky);
  const isSuspect = status === 'established' && !apart && isCyclic(failures);
  if (status !== 'open' && !isSuspect) return status;
  if (turns.base_runs >= MAX_RUNS) return 'too_rare';
  if (turns.base_runs < FIRST_FAILURES) return upTo(turns, { base: FIRST_FAILURES, fix: FIRST_FAILURES });
  return hasOddBits(turns.base_runs) ? ['fix', 'base'] : ['base', 'fix'];
}

function afterHang(turns: Turns): SideName[] | RoundsOutcome {
  const left = upTo(turns, turns.base_runs < HANG.base ? { ...HANG, fix: FIRST_FAILURES } : HANG);
  return left.length > 0 ? left : 'established';
}

const upTo = (turns: Turns, goal: Record<SideName, number>): SideName[] =>
  (['fix', 'base'] as const).flatMap((side) => Array(Math.max(0, goal[side] - turns[`${side}_runs`])).fill(side));

const hasOddBits = (number: number): boolean => number > 0 && hasOddBits(number >> 1) !== (number % 2 === 1);

/** Whether the failures so far keep a rhythm, which explains them as well as the sides do. */
function isCyclic(failures: boolean[]): boolean {
  const periods = Array.from({ length: failures.length >> 1 }, (_, at) => at + 1);
  return periods.some((period) => failures.slice(period).every((failed, at) => failed === failures[at]));
}
