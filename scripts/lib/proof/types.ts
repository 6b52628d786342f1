// What callers give and get. Trees are ids from the workspace, and paths are relative to the project's root.

/** What every check takes. */
export interface Job {
  /** Names the throwaway worktrees, for example after a run and its step. */
  holder: string;
  /** The run that keeps them from one check to the next, until `discardSpares` or the end of the process. */
  spares?: string;
  /** Builds or installs in each worktree before anything else runs there. */
  setup?: string;
  /** The subfolder that commands run in; the root by default. */
  folder?: string;
  /** For each single command. */
  timeoutMs?: number;
  /** Copies installed packages instead of hard-linking them. */
  copy?: boolean;
  /** Runs every command in the sandbox, where only the setup has the network. The check rejects if there is none. */
  sandbox?: boolean;
  /** Ignored files that each worktree gets, though their folders stay behind. */
  scratch?: string[];
  /** Aborting makes the check reject. */
  signal?: AbortSignal;
  onProgress?: (message: string) => void;
}

export interface Reproducer {
  repro: string;
  /** A regular expression that the failure's output must match. */
  expect?: string;
  /** Files or folders that belong to the reproducer, whatever their names. */
  testFiles?: string[];
  /** Files or folders that belong to the fix, whatever their names. */
  sourceFiles?: string[];
  flaky?: boolean;
  /** The bug is a hang. With no fix to time the reproducer on, it gets a short limit, and one time-out is enough. */
  hangs?: boolean;
  /** Before there is a fix, the first failure that is the expected one is enough. */
  glance?: boolean;
}

/** The reproducer's files as they were before the fix began. */
export interface Frozen {
  tree: string;
  paths: string[];
}

export interface CommandResult {
  command: string;
  ended: 'exited' | 'timed-out' | 'not-started';
  /** Null unless it exited by itself. */
  code: number | null;
  passed: boolean;
  /** Both streams, clipped. */
  output: string;
  ms: number;
}

/** One sentence on what was found, and one on what to do about it. */
export interface Explanation {
  reason: string;
  next: string;
}

export type Verdict = 'proven' | 'not_reproduced' | 'not_fixed' | 'regressed' | 'inconclusive';

export interface Turns {
  base_runs: number;
  base_failures: number;
  /** Those of its failures that were time-outs, if any were. */
  base_timeouts?: number;
  fix_runs: number;
  fix_failures: number;
}

export type ReportFormat = 'junit' | 'tap' | 'go-json' | 'go-verbose' | 'jest-json' | 'pytest-verbose' | 'cargo';

export interface SuiteComparison {
  verdict: 'held' | 'regressed' | 'inconclusive';
  reason: string;
  compared_by: ReportFormat | 'exit-code';
  /** Passed before, and now fail. Compared by exit code, the whole suite counts as one test. */
  regressed: string[];
  /** Passed before, and are now skipped. */
  skipped: string[];
  /** Passed before, and no longer run. */
  gone: string[];
  /** Passed before, and live on under another name, or within other tests. */
  renamed?: string[];
  already_failing: string[];
  flaky: string[];
  /** Fail on the fix, and did not run before. */
  new_failures: string[];
  /** Rewritten by the fix, and fail on it in their old form. */
  old_form_failures: string[];
  /** Those of them whose new form passes on the base too. Only a strict comparison looks for these. */
  weakened?: string[];
  /** How many tests passed on the fix. */
  passed: number;
  base: CommandResult | null;
  fix: CommandResult | null;
}

/** Something that a pass does not show. */
export interface Warning {
  kind: 'special_case' | 'untested_change' | 'not_in_suite' | 'test_replaced' | 'ignored_file';
  path: string;
  /** In the fix's version of the file; null where the warning is about all of it. */
  line: number | null;
  /** One sentence, with code in backticks. */
  detail: string;
}

export interface Proof extends Explanation {
  format: 1;
  id: string;
  created: string;
  verdict: Verdict;
  commands: { repro: string; expect: string | null; suite: string | null; setup: string | null; folder: string };
  /** `before` and `after` are the base and the fix with the reproducer laid over them. */
  trees: { base: string; fix: string; before: string; after: string };
  laid_over: string[];
  turns: Turns;
  /** The run of each side that says most. */
  output: { base: CommandResult | null; fix: CommandResult | null };
  suite: SuiteComparison | null;
  /** What a reviewer should know, though it leaves the verdict alone. */
  notes: string[];
  /** They leave the verdict alone too. */
  warnings: Warning[];
}

export interface Reproduction extends Explanation {
  verdict: 'reproduced' | 'not_reproduced' | 'inconclusive';
  runs: number;
  failures: number;
  output: CommandResult | null;
}

export type Bisection =
  | { outcome: 'found'; commit: string; subject: string; tested: number }
  | { outcome: 'not_found'; reason: string; tested: number };
