// Of several changes that each pass, finds where they differ, and which is best.
import { posix } from 'node:path';
import { distinct, distinctBy } from '../base/lists.ts';
import { readEdits } from '../proof/edits.ts';
import { layReproducer } from '../proof/overlay.ts';
import { failingAssertion } from '../proof/reports/failing-assertion.ts';
import { namesOf, pairRuns, WHOLE_SUITE } from '../proof/rules/compare-tests.ts';
import { changedTests, type DeclaredTest, finderAmong } from '../proof/rules/declared-tests.ts';
import type { Edit } from '../proof/rules/hunks.ts';
import { isAddedBy, missingOn } from '../proof/rules/missing.ts';
import { withSides } from '../proof/sides/with-sides.ts';
import { runTests, type TestRun } from '../proof/test-run.ts';
import type { ActionContext } from '../run/flow.ts';
import type { ApprovedCommand } from './approve.ts';
import { jobFor, type Settings } from './commands.ts';
import { type Change, linesIn } from './edit.ts';
import { pathsBetween } from './worktree.ts';

const TOP_LEVEL_NAME =
  /^(?:(?:export|default|async|pub(?:\(\w+\))?) +)*(?:(?:function\*?|def|fn|func|class|const|let|var|static) +|(?:module\.)?exports\.|(?=\w+ *=))([\w$]+)/gm;
const STRING = /(['"])(?:\\.|(?!\1).)*\1/g;

interface Rival {
  name: string;
  change: Change;
  /** Tests aside. */
  diff: string;
}

/** A test that passes on its author's change, and fails on another. */
export interface Disagreement {
  test: string;
  passes: string[];
  fails: string[];
  /** The test's code, or else how it failed. */
  shown: string;
}

interface CrossTest {
  /** The tree that they all began with. */
  base: string;
  /** Runs the author's tests. */
  command: ApprovedCommand;
  author: Rival;
  rivals: readonly Rival[];
}

/** Those that fail no test of another, the smallest first. */
export const rank = <Each extends Rival>(rivals: readonly Each[], disagreements: readonly Disagreement[]): Each[] =>
  rivals
    .filter(({ name }) => !disagreements.some(({ fails }) => fails.includes(name)))
    .sort((one, other) => linesIn(one.diff) - linesIn(other.diff));

/** Runs the tests that came with one change on each of the others. A failure counts only if it comes twice. */
export async function crossTest(
  context: ActionContext,
  settings: Settings,
  request: CrossTest,
): Promise<Disagreement[]> {
  const { project } = context;
  const { base, command, author, rivals } = request;
  const from = author.change.tree;
  const { paths } = await layReproducer(project, { onto: base, from, command });
  if (paths.length === 0) return [];
  const editsFrom = async (tree: string): Promise<Edit[]> =>
    readEdits(project, tree, from, await pathsBetween(project, tree, from));
  const tests = (await editsFrom(base)).filter(({ path }) => paths.includes(path));
  const find = finderAmong(tests.flatMap(changedTests));

  const failures = await withSides(project, jobFor(context, settings), async (open) => {
    const side = open('rival');
    const own = await runTests(side, from, command);
    const found = [];
    for (const { name: rival, change } of rivals.filter((each) => each !== author)) {
      const { tree } = await layReproducer(project, { onto: change.tree, from, command });
      const run = await runTests(side, tree, command);
      const isInternal = internalsTest(await editsFrom(tree), run.output);
      const fair = lostIn(own, run).filter((name) => !isInternal(find(name)));
      const again = fair.length > 0 ? lostIn(own, await runTests(side, tree, command)) : [];
      found.push(...fair.filter((name) => again.includes(name)).map((name) => ({ name, rival, output: run.output })));
    }
    return found;
  });
  return distinctBy(failures, ({ name }) => name).map(({ name, output }) => {
    const fails = failures.flatMap((each) => (each.name === name ? each.rival : []));
    return {
      test: name === WHOLE_SUITE ? paths.join(', ') : name.replace(`${project.root}/`, ''),
      passes: rivals.map((each) => each.name).filter((each) => !fails.includes(each)),
      fails,
      shown: find(name)?.text ?? failingAssertion(output),
    };
  });
}

/** The tests that pass in one run and fail in the other, without the groups that only fail with them. */
function lostIn(own: TestRun, other: TestRun): string[] {
  const lost = namesOf(pairRuns(own, other), ({ before, after }) => before === 'passed' && after === 'failed');
  return lost.filter((name) => !lost.some((each) => each.startsWith(`${name} > `)));
}

/**
 * Tells whether a test failed only for lack of a name that its author's change has and the rival's has not. `edits`
 * lead from the rival's code to the author's. A failure that belongs to no known test is judged by the output alone.
 */
export function internalsTest(edits: Edit[], output: string): (test: DeclaredTest | undefined) => boolean {
  const lacking = output
    .split('\n')
    .flatMap((line) => missingOn(line) ?? [])
    .filter((missing) => isAddedBy(edits, missing));
  const declared = edits.flatMap(({ before = '', after = '' }) => {
    const old = wordsOf(before);
    return [...after.matchAll(TOP_LEVEL_NAME)].map(([, name = '']) => name).filter((name) => !old.includes(name));
  });
  const names = [...declared, ...lacking.flatMap(({ kind, name }) => (kind === 'symbol' ? name : []))];
  const modules = lacking.flatMap(({ kind, name }) => (kind === 'module' ? posix.parse(name).name : []));
  return (test) =>
    test
      ? wordsOf(test.text.replace(STRING, '')).some((word) => names.includes(word)) ||
        modules.some((name) => test.text.includes(name))
      : lacking.length > 0;
}

const wordsOf = (code: string): string[] => distinct(code.match(/[\w$]+/g) ?? []);
