import type { Status, TestResult } from '../reports/test-result.ts';

/** One test in two runs; undefined where it did not run. */
export interface Pair {
  name: string;
  before?: Status;
  after?: Status;
  /** Its name in the second run, if that is another. */
  renamed?: string;
}

export interface Outcome {
  passed: boolean;
  report?: { tests: TestResult[] };
}

export const WHOLE_SUITE = 'the suite as a whole';

const RANK: Record<Status, number> = { passed: 0, failed: 1, skipped: 2 };
/** Line numbers, counters, timings and random ids. */
const FIGURE = /\b(?=[a-f-]*\d)[\da-f][\da-f-]{5,}\b|\d+(?:\.\d+)?/g;

const unnumbered = (name: string): string => name.replace(FIGURE, '#');
/** What stays of a name when its test is renumbered, and when it is moved. */
const LIKENESSES = [unnumbered, (name: string): string => unnumbered(name.split(/ > |::| - /).at(-1) ?? name)];

/**
 * Matches two runs of a suite, test by test if the first has a report. The exit code counts as one more test where
 * there is none, or where it reveals a failure that the report does not, such as a crash after the last test.
 */
export function pairRuns(before: Outcome, after: Outcome): Pair[] {
  const statusOf = ({ passed }: Outcome): Status => (passed ? 'passed' : 'failed');
  const whole = { name: WHOLE_SUITE, before: statusOf(before), after: statusOf(after) };
  if (!before.report?.tests.length) return [whole];
  const pairs = LIKENESSES.reduce(joinAlike, pairByName(before.report.tests, after.report?.tests ?? []));
  const hasCrashed = !after.report?.tests.length;
  const isUnexplained = isLost(whole) && !hasCrashed && !pairs.some((pair) => pair.after === 'failed');
  return isUnexplained ? [...pairs, whole] : pairs;
}

export const isLost = ({ before, after }: Pair): boolean => before === 'passed' && after !== 'passed';

export const namesOf = (pairs: Pair[], fits: (pair: Pair) => boolean = () => true): string[] =>
  pairs.filter(fits).map(({ name }) => name);

export const testsThat = (status: Status, { report }: Outcome): string[] =>
  (report?.tests ?? []).filter((test) => test.status === status).map(({ name }) => name);

/** Tests that share a name are numbered. */
function pairByName(before: TestResult[], after: TestResult[]): Pair[] {
  const [old, now] = [groupBy(before, ({ name }) => name), groupBy(after, ({ name }) => name)];
  return [...new Set([...old.keys(), ...now.keys()])].flatMap((name) => {
    const [first = [], second = []] = [old, now].map((side) => side.get(name)?.map(({ status }) => status));
    // Once one of them comes or goes their places mean nothing, and only their numbers can be compared.
    if (first.length !== second.length) for (const side of [first, second]) side.sort((a, b) => RANK[a] - RANK[b]);
    return Array.from({ length: Math.max(first.length, second.length) }, (_, at) => ({
      name: at === 0 ? name : `${name} (${at + 1})`,
      before: first[at],
      after: second[at],
    }));
  });
}

/** Joins each test that only the first run has with one that only the second has, where their names are alike. */
function joinAlike(pairs: Pair[], likeness: (name: string) => string): Pair[] {
  const [left, come] = [pairs.filter(({ after }) => !after), pairs.filter(({ before }) => !before)];
  const arrivals = groupBy(come, ({ name }) => likeness(name));
  const twins = new Map<Pair, Pair>();
  for (const [key, old] of groupBy(left, ({ name }) => likeness(name))) {
    const now = arrivals.get(key) ?? [];
    const rank = ({ before, after }: Pair): number => RANK[before ?? after ?? 'skipped'];
    if (old.length !== now.length) for (const side of [old, now]) side.sort((a, b) => rank(a) - rank(b));
    for (const [at, twin] of now.slice(0, old.length).entries()) twins.set(old[at] as Pair, twin);
  }
  const taken = new Set(twins.values());
  return pairs
    .filter((pair) => !taken.has(pair))
    .map((pair) =>
      twins.has(pair) ? { ...pair, after: twins.get(pair)?.after, renamed: twins.get(pair)?.name } : pair,
    );
}

function groupBy<Item>(items: Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}
