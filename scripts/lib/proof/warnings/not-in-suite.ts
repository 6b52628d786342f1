// A new test that the suite does not run guards nothing once the proof is over.
import { quoted } from '../../report/gist.ts';
import type { Mended } from '../rounds.ts';
import { isLost, pairRuns, testsThat } from '../rules/compare-tests.ts';
import { changedTests, type DeclaredTest, declaredIn, reportedAs } from '../rules/declared-tests.ts';
import { testsRun } from '../rules/evidence.ts';
import { type Edit, hunksOf } from '../rules/hunks.ts';
import { isCode, isHelper, isRunnerSettings } from '../rules/paths.ts';
import type { SuiteRuns } from '../suite-runs.ts';
import type { TestRun } from '../test-run.ts';
import { probeLimit } from '../trial.ts';
import type { Warning } from '../types.ts';

export async function notInSuite(
  runs: SuiteRuns,
  { before, after }: { before: TestRun; after: TestRun },
  { files, pass }: Mended,
): Promise<Warning[]> {
  const isTest = (edit: Edit): boolean =>
    isCode(edit.path) &&
    edit.before !== edit.after &&
    !isRunnerSettings(edit.path) &&
    !isHelper(edit.path) &&
    (files.named.includes(edit.path) || changedTests(edit).length > 0);
  const tests = files.texts.filter(isTest);
  const isShown = (edit: Edit): boolean => {
    const [changed, old] = [changedTests(edit), declaredIn(edit.path, edit.before).map(({ title }) => title)];
    // Another file may have a test of that title, so a new one has to add to the count.
    const isRun = (test: DeclaredTest): boolean =>
      runsOf(test, after) > (old.includes(test.title) ? 0 : runsOf(test, before));
    return changed.length > 0 ? changed.some(isRun) : after.output.includes(edit.path);
  };
  const isInReproducer = (edit: Edit): boolean =>
    changedTests(edit).some((test) => runsOf(test, pass) > 0 && runsOf(test, after) === 0);
  const unseen = tests.filter((edit) => !isShown(edit));
  if (unseen.length === 0 || after.command === pass.command) return [];

  // Where the report shows one new test, it would show the others that the reproducer ran.
  if (unseen.length < tests.length) return unseen.filter(isInReproducer).map((edit) => warning(edit, after));
  const hasGrown = !after.report && (testsRun(after.output) ?? 0) > (testsRun(before.output) ?? Infinity);
  return hasGrown || (await noticesBug(runs, before, after)) ? [] : unseen.map((edit) => warning(edit, after));
}

const runsOf = (test: DeclaredTest, run: TestRun): number =>
  [...testsThat('passed', run), ...testsThat('failed', run)].filter(reportedAs(test)).length;

/** A suite that runs the new test fails on the base once that test is there. In doubt it is taken to. */
async function noticesBug(runs: SuiteRuns, before: TestRun, after: TestRun): Promise<boolean> {
  if (!before.passed && !before.report?.tests.length) return true;
  const run = await runs.inNewForm({ limitMs: probeLimit(Math.max(before.ms, after.ms)) });
  if (!run || run.ended === 'timed-out') return true;
  return pairRuns(before, run).some((pair) => isLost(pair) || (pair.after === 'failed' && pair.before !== 'failed'));
}

function warning(edit: Edit, { command }: TestRun): Warning {
  const line = edit.before === undefined ? null : (changedTests(edit)[0]?.line ?? (hunksOf(edit)[0]?.to ?? 0) + 1);
  const detail = `The suite, ${quoted(command)}, does not run this test, so it would not notice the bug's return.`;
  return { kind: 'not_in_suite', path: edit.path, line, detail };
}
