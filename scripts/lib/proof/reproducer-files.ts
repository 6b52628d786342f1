// Finds the tests behind a reproducer, changed or not.
import { posix } from 'node:path';
import { distinct } from '../base/lists.ts';
import { listFiles } from '../workspace/trees.ts';
import { findMentions, readEdits } from './edits.ts';
import { testsThat } from './rules/compare-tests.ts';
import { changedTests, declaredIn, exampleIn } from './rules/declared-tests.ts';
import { FILE, type ReproducerTests } from './rules/evidence.ts';
import type { Edit } from './rules/hunks.ts';
import { isCheckScript, isCode, isTestPath, namedBy } from './rules/paths.ts';
import { testsOnly } from './rules/rust-tests.ts';
import type { TestRun } from './test-run.ts';
import type { Trial } from './trial.ts';

export interface ReproducerFiles {
  /** From the untouched base to the fix. */
  texts: Edit[];
  /** Those that the command names. */
  named: string[];
  tests: ReproducerTests;
  /** Whether the command picks single tests out of its files. */
  isFiltered: boolean;
  /** The command and its files, without the tests in them that have nothing to do with the bug. */
  example: string;
}

const FILTER =
  /(?:^|\s)(?:-[ktg]|-run|-Dtest|--(?:grep|fgrep|filter|match|tests|test-?[nN]ame-?[pP]attern|test-only))\b|::/;
const MAX_UNCHANGED = 20;

/** A command such as `npm test` names no file, but its failure names the file or the test. */
export async function readReproducer(trial: Trial, failure: TestRun): Promise<ReproducerFiles> {
  const { project, request, trees, overlay, edits } = trial;
  const isNamed = namedBy(overlay.commandLine, request.folder ?? '.');
  const isFix = (path: string): boolean => edits.some((edit) => edit.path === path) && !overlay.paths.includes(path);
  const tests = (await listFiles(project, trees.fix)).filter(
    (path) =>
      isCode(path) && !isFix(path) && (isTestPath(path) || isCheckScript(path) || request.testFiles?.includes(path)),
  );
  const titles = testsThat('failed', failure)
    .map((name) => name.split(' > ').at(-1) ?? '')
    .filter((title) => title.includes(' ') || !FILE.test(title))
    .map((title) => title.replace(/[[(/].*/, ''));
  const holders = await findMentions(project, trees.fix, titles.slice(0, MAX_UNCHANGED));
  const failing = holders.map(({ path }) => path).filter((path) => tests.includes(path) || path.endsWith('.rs'));
  const shown = new Set(failure.output.match(/[\w.-]+\.\w+/g));
  const unchanged = [...failing, ...tests.filter((path) => shown.has(posix.basename(path))), ...tests.filter(isNamed)];

  const paths = distinct([...overlay.paths, ...distinct(unchanged).slice(0, MAX_UNCHANGED)]);
  const texts = (await readEdits(project, request.base, trees.fix, paths))
    .map(testsOnly)
    .filter(({ after }) => after?.trim());
  const named = texts.map(({ path }) => path).filter(isNamed);
  const [changed, isFiltered] = [texts.flatMap(changedTests), FILTER.test(overlay.commandLine)];
  const due = isFiltered ? [] : changed.filter(({ path }) => named.includes(path));
  const all = texts.flatMap(({ path, after }) => declaredIn(path, after));
  const example = [overlay.commandLine, exampleIn(texts, testsThat('failed', failure))].join('\n');
  return { texts, named, isFiltered, example, tests: { all, changed, due } };
}
