// What the runs of a finding's test show.

import { failingAssertion } from '../../proof/reports/failing-assertion.ts';
import { readReport } from '../../proof/reports/read.ts';
import { testsRun } from '../../proof/rules/evidence.ts';
import type { Edit } from '../../proof/rules/hunks.ts';
import { ASSERTION, cannotStart } from '../../proof/rules/judge.ts';
import { isAddedBy, type Missing, missingOn } from '../../proof/rules/missing.ts';
import { isTestPath } from '../../proof/rules/paths.ts';
import { ownLines } from '../../proof/rules/quoted-source.ts';
import type { CommandResult } from '../../proof/types.ts';
import type { Test, TestRun } from './findings.ts';

const NOT_LOADED =
  /(?:Syntax|Indentation)Error(?!.*(?:JSON|regular expression))|syntax error|^error(?:\[E\d+\]|: could not compile)|error TS\d+|\[(?:build|setup) failed\]|ERR_(?:REQUIRE_ESM|UNKNOWN_FILE_EXTENSION|UNSUPPORTED_DIR_IMPORT)|is not defined in ES module scope|No tests? (?:files |suite )?found|no tests ran|errors? during collection|Test suite failed to run|Failed Suites/;
const NONE_FOUND = /no tests to run|No tests? (?:files )?found/;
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
  feature = false,
): TestRun {
  const [first] = onChange as [CommandResult];
  const output = failureIn(first);
  const nothing = (reason: string): TestRun => ({ result: 'nothing', reason, output });
  const unstarted = [first, onBase].find((run) => run?.ended === 'not-started');
  if (unstarted) return notStarted(unstarted);
  if (first.passed) return nothing('Its test passes on the change.');
  if (!onBase || failsToLoad(first, test, edits)) return nothing('Its test does not load on the change.');
  if (onChange.some(({ passed }) => passed)) return nothing('Its test fails on the change only now and then.');
  if (onBase.passed && !ranNothing(onBase))
    return { result: 'regression', reason: 'Its test fails on the change, and passes on the base.', output };

  if (feature && symptomOf(first) !== symptomOf(onBase))
    return { result: 'regression', reason: 'Its test fails on the change, and not as it does on the base.', output };

  const isNew = (missing: Missing): boolean =>
    isAddedBy(edits, { ...missing, kind: missing.kind === 'file' ? 'module' : missing.kind });
  if (!onBase.passed && !loadFailure(onBase, isNew)) return nothing('Its test fails on the base too.');
  return { result: 'fails-on-new-code', reason: 'Its test fails on the change, and the base cannot load it.', output };
}

/** A test that once showed its finding. It shows `nothing` now if it passes. */
export function judgeRerun(test: Test, edits: readonly Edit[], run: CommandResult): TestRun {
  if (run.ended === 'not-started') return notStarted(run);
  if (run.passed && !ranNothing(run)) return { result: 'nothing', reason: 'Its test passes now.' };
  const broken = run.passed || failsToLoad(run, test, edits);
  const reason = broken ? 'Its test no longer loads.' : 'Its test still fails.';
  return { result: 'regression', reason, broken, output: failureIn(run) };
}

const notStarted = (run: CommandResult): TestRun => ({
  result: 'not-run',
  reason: 'Its command or the setup could not run.',
  output: failureIn(run),
});

function failureIn({ passed, ended, output }: CommandResult): string | undefined {
  if (ended === 'timed-out') return 'It timed out.';
  return passed ? undefined : failingAssertion(output);
}

/** A runner that skips every test, or finds none, may exit with 0. */
const ranNothing = ({ output }: CommandResult): boolean =>
  NONE_FOUND.test(output) ||
  testsRun(output) === 0 ||
  (readReport(output)?.tests.every(({ status }) => status === 'skipped') ?? false);

/** A failure without what differs from run to run, or moves when a file grows. */
const symptomOf = ({ output }: CommandResult): string =>
  failingAssertion(output).replace(/^.*(?:duration|:\d+|\bline \d).*$|[\d.]+ ?m?s\b|0x[\da-f]+/gim, '');

/** `counts` decides on a name or a file that was found missing while the code ran. */
function loadFailure(run: CommandResult, counts: (missing: Missing) => boolean): boolean {
  if (run.ended === 'timed-out' || run.passed) return false;
  if (cannotStart(run)) return true;
  const lines = ownLines(run.output);
  const missing = lines.flatMap((line) => missingOn(line) ?? []);
  const isLate = ({ kind, line }: Missing): boolean => kind === 'file' || AT_RUN_TIME.test(line);
  if (missing.some((each) => isLate(each) && counts(each))) return true;
  if (lines.some((line) => ASSERTION.test(line))) return missing.some(counts);
  return missing.some((each) => !isLate(each)) || lines.some((line) => NOT_LOADED.test(line));
}

const mentions = (text: string, name: string): boolean => text.split(/[^\w$]+/).includes(name);
