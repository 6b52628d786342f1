// What became of the tests that a change rewrote, renamed or removed. Their old form, run on the fix, tells.
import { distinctBy } from '../base/lists.ts';
import { quoted } from '../report/gist.ts';
import { isLost, namesOf, type Outcome, type Pair, pairRuns, WHOLE_SUITE } from './rules/compare-tests.ts';
import { onlyAddsTests } from './rules/declared-tests.ts';
import { type Edit, hunksOf } from './rules/hunks.ts';
import { accountedFor, isOnlyAdapted, type Lineage, lineageOf, newPasses, successorOf } from './rules/successors.ts';
import type { SuiteRuns } from './suite-runs.ts';
import type { TestRun } from './test-run.ts';
import { unlessSetupFails } from './trial.ts';
import type { Warning } from './types.ts';

export interface Fates {
  /** Their names have left the report, but their old forms pass, or others stand in their places. */
  succeeded: string[];
  /** Fail in their old form. */
  failing: string[];
  /** Of those, the ones whose new form passes on the base too, and so has stopped looking. */
  weakened: string[];
  /** Of those, the ones that only seem to live on, in another test with a like name. */
  dropped: string[];
  warnings: Warning[];
}

/** A test that does not pass in its old form, which may not even load. Its heir is the test that now stands for it. */
type Rewrite = { name: string; heir: string | undefined; hasFailed: boolean };

const RERUNS = 2;
const SETUP = 'the setup';

export async function fatesOf(runs: SuiteRuns, before: TestRun, pairs: Pair[]): Promise<Fates> {
  const { tree, edits, isSelectionKept } = await runs.oldForm();
  if (!tree) return { succeeded: [], failing: [], weakened: [], dropped: [], warnings: [] };
  const onFix = new Map(pairs.map((pair) => [pair.name, pair]));
  const isPlainlyLost = ({ name }: Pair): boolean => ['failed', 'skipped'].includes(onFix.get(name)?.after ?? '');
  // By exit code, a base that fails says nothing. The old harness then has to do as well as the new one, unless it
  // may fail for lack of a new test file.
  const isGreen = pairs.every(({ name, after }) => name === WHOLE_SUITE && after === 'passed');
  const isFair = !isSelectionKept && edits.every((edit) => edit.before !== undefined);
  const yardstick = isGreen && isFair ? { passed: true } : before;
  const broken =
    tree === runs.request.base ? [] : await lostInOldForm(yardstick, () => runs.inOldForm(tree), isPlainlyLost);

  const [lineage, fresh] = [lineageOf(edits), newPasses(pairs)];
  const rewrites = broken.map(({ name, after }): Rewrite => {
    const now = onFix.get(name);
    const hasLeft = now !== undefined && (!now.after || now.renamed !== undefined);
    return { name, heir: hasLeft ? successorOf(name, fresh, lineage) : name, hasFailed: after === 'failed' };
  });
  const onBase = rewrites.some(({ heir, hasFailed }) => heir && hasFailed)
    ? await passingOnBase(runs, before)
    : new Set();
  const onlyHarness = edits.every((edit) => edit.before === undefined || onlyAddsTests(edit));
  const isBlind = ({ heir, hasFailed }: Rewrite): boolean => hasFailed && (onlyHarness || onBase.has(heir));
  const kept = rewrites.filter((each) => each.heir === each.name || (each.heir && !isBlind(each)));
  const replaced = kept.filter((each) => each.hasFailed && !isBlind(each));
  // Where a test owns up to the new behaviour, others may have to ask for the old one in so many words.
  const isAdapted = ({ name }: Rewrite): boolean => replaced.length > 0 && isOnlyAdapted(lineage.before(name), edits);

  const [isBroken, isKept] = [new Set(namesOf(broken)), new Set(namesOf(kept))];
  const gone = namesOf(pairs, (pair) => isLost(pair) && !pair.after);
  const unharmed = isBroken.has(SETUP) ? [] : gone.filter((name) => !isBroken.has(name));
  return {
    succeeded: [...accountedFor(unharmed, pairs, lineage, isSelectionKept), ...gone.filter((name) => isKept.has(name))],
    failing: namesOf(kept),
    weakened: namesOf(kept.filter((each) => isBlind(each) && !isAdapted(each))),
    dropped: namesOf(broken, ({ name }) => !isKept.has(name) && onFix.get(name)?.renamed !== undefined),
    warnings: distinctBy(
      replaced.map((each) => replacement(each, lineage, edits)),
      ({ path, line }) => `${path}:${line}`,
    ),
  };
}

/** Those of the lost tests that no rerun brings back. */
export async function stillLost(suspects: Pair[], before: Outcome, rerun: () => Promise<TestRun>): Promise<Pair[]> {
  let lost = suspects;
  for (let count = 0; count < RERUNS && lost.length > 0; count++) {
    const again = new Set(namesOf(pairRuns(before, await rerun()), isLost));
    lost = lost.filter(({ name }) => again.has(name));
  }
  return lost;
}

async function lostInOldForm(
  before: Outcome,
  run: () => Promise<TestRun>,
  isKnown: (pair: Pair) => boolean,
): Promise<Pair[]> {
  const first = await unlessSetupFails(run());
  if (!first) return [{ name: SETUP }];
  return stillLost(
    pairRuns(before, first).filter((pair) => isLost(pair) && !isKnown(pair)),
    before,
    run,
  );
}

async function passingOnBase(runs: SuiteRuns, before: TestRun): Promise<Set<string>> {
  const run = await runs.inNewForm({ withoutNewFiles: !before.report?.tests.length });
  return new Set(
    run ? pairRuns(before, run).flatMap((pair) => (pair.after === 'passed' ? (pair.renamed ?? pair.name) : [])) : [],
  );
}

function replacement({ name, heir = name }: Rewrite, lineage: Lineage, edits: Edit[]): Warning {
  const edit = edits.find((each) => each.before !== undefined && !onlyAddsTests(each)) ?? edits[0];
  const { path, line } = lineage.after(heir) ?? {
    path: edit?.path ?? '.',
    line: edit ? (hunksOf(edit)[0]?.to ?? 0) + 1 : null,
  };
  const old = name === WHOLE_SUITE ? 'An old test' : `The old ${quoted(name)}`;
  const now = heir === name ? 'its new form' : `${quoted(heir)}, which stands in its place,`;
  return {
    kind: 'test_replaced',
    path,
    line,
    detail: `${old} fails on the fix, and ${now} asserts the new behaviour.`,
  };
}
