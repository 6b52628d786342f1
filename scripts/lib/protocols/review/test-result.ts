// What the runs of a finding's test show.

import { failingAssertion } from '../../proof/reports/failing-assertion.ts';
import type { Edit } from '../../proof/rules/hunks.ts';
import { isAddedBy, type Missing, missingOn } from '../../proof/rules/missing.ts';
import { isTestPath } from '../../proof/rules/paths.ts';
import { ownLines } from '../../proof/rules/quoted-source.ts';
import type { CommandResult } from '../../proof/types.ts';
import type { Test, TestRun } from './findings.ts';

/** How shells say that a program is not executable or not there; the last is cmd.exe's. */
const SHELL_CODES = [126, 127, 9009];
const ASSERTION = /AssertionError|assertion.{0,40}failed|^E +assert |expect\(received\)/;
const NOT_LOADED =
  /(?:Syntax|Indentation)Error(?!.*(?:JSON|regular expression))|syntax error|^error(?:\[E\d+\]|: could not compile)|error TS\d+|\[(?:build|setup) failed\]|ERR_(?:REQUIRE_ESM|UNKNOWN_FILE_EXTENSION|UNSUPPORTED_DIR_IMPORT)|is not defined in ES module scope|No tests? (?:files |suite )?found|no tests ran|errors? during collection|Test suite failed to run|Failed Suites/;
/** These are raised while code runs, so they may be the very defect. */
const AT_RUN_TIME =
  /is not (?:a function|a constructor|defined)|has no attribute|NameError|unexpected keyword|undefined method/;

/** Why this path cannot hold a finding's test. */
export function pathFault(path: string, files: readonly string[], hasSetup: boolean): string | undefined {
  if (path.split('/').some((part) => /^(?:\.{0,2}|\.git|\.conclave|node_modules)$|[\\\p{Cc}]/iu.test(part)))
    return "Its test's path is not one in the project. Give it from the project's root.";
  // To replace a file would have both sides run the same code, and a fix would then lose that file.
  if (files.some((file) => `${file}/`.startsWith(`${path}/`) || path.startsWith(`${file}/`)))
    return "Its test's path is taken. Give a new file.";
  // A setup has the network, and must not meet a manifest or a hook that a model wrote.
  return hasSetup && !isTestPath(path) ? "Its test's path is not a test's. Name it as the project does." : undefined;
}

/** Whether a failure on the change is the test's own: it did not load, or it calls what is not there. */
export function failsToLoad(run: CommandResult, test: Test, edits: readonly Edit[]): boolean {
  const isTestsOwn = ({ name }: Missing): boolean =>
    mentions(test.content, name) && !edits.some(({ after = '' }) => mentions(after, name));
  return loadFailure(run, (missing) => missing.kind === 'symbol' && isTestsOwn(missing));
}

/** `onChange` holds every run there. `onBase` is missing if they left no need for one. */
export function judgeTest(
  test: Test,
  edits: Edit[],
  onChange: readonly CommandResult[],
  onBase?: CommandResult,
): Omit<TestRun, 'tree'> {
  const [first] = onChange as [CommandResult];
  const output = first.passed
    ? undefined
    : first.ended === 'timed-out'
      ? 'It timed out.'
      : failingAssertion(first.output);
  const nothing = (reason: string): TestRun => ({ result: 'nothing', reason, output });
  if (first.ended === 'not-started') return { result: 'not-run', reason: 'Its command could not be started.', output };
  if (first.passed) return nothing('Its test passes on the change.');
  if (!onBase || failsToLoad(first, test, edits)) return nothing('Its test does not load on the change.');
  if (onChange.some(({ passed }) => passed)) return nothing('Its test fails on the change only now and then.');
  if (onBase.passed)
    return { result: 'regression', reason: 'Its test fails on the change, and passes on the base.', output };

  const isNew = (missing: Missing): boolean =>
    isAddedBy(edits, { ...missing, kind: missing.kind === 'file' ? 'module' : missing.kind });
  if (!loadFailure(onBase, isNew)) return nothing('Its test fails on the base too.');
  return { result: 'fails-on-new-code', reason: 'Its test fails on the change, and the base cannot load it.', output };
}

/** `counts` decides on a name or a file that was found missing while the code ran. */
function loadFailure(run: CommandResult, counts: (missing: Missing) => boolean): boolean {
  if (run.ended === 'timed-out' || run.passed) return false;
  if (run.ended === 'not-started' || SHELL_CODES.includes(run.code ?? 0)) return true;
  const lines = ownLines(run.output);
  const missing = lines.flatMap((line) => missingOn(line) ?? []);
  const isLate = ({ kind, line }: Missing): boolean => kind === 'file' || AT_RUN_TIME.test(line);
  if (missing.some((each) => isLate(each) && counts(each))) return true;
  if (lines.some((line) => ASSERTION.test(line))) return missing.some(counts);
  return missing.some((each) => !isLate(each)) || lines.some((line) => NOT_LOADED.test(line));
}

const mentions = (text: string, name: string): boolean => text.split(/[^\w$]+/).includes(name);
