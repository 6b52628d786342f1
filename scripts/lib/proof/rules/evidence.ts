// An exit code of 0 is also what a run gives that was cut short, or that left the test out. These rules ask for more.
import { printable } from '../../base/text.ts';
import { someOf } from '../../report/gist.ts';
import { namesOf, type Outcome, pairRuns, testsThat, WHOLE_SUITE } from './compare-tests.ts';
import { type DeclaredTest, finderAmong, reportedAs } from './declared-tests.ts';

type Run = Outcome & { output: string };

export interface ReproducerTests {
  /** All in the files that the command names or the fix changes. */
  all: DeclaredTest[];
  changed: DeclaredTest[];
  /** Those of the changed ones that the command is sure to run. */
  due: DeclaredTest[];
}

/** `unreported` if the runner tells nothing of single tests, which leaves the exit code. */
export type Evidence = { kind: 'shown' | 'unreported' } | { kind: 'missing'; reason: string };

/** How runners name a file that they ran as one test, or could not load. */
export const FILE = /\.(?:[cm]?[jt]sx?|py|rb|sh)$/;
/** Node counts a file that exits with 0 and names no test as one that passed. */
const FILE_AS_TEST = /^✔ .*\.[cm]?[jt]sx? \([\d.]+ms\)$/m;
const NO_TEST = /\bhook\b|uncaught|unhandled|initializationError/i;
/** Mocha counts a test as passing and as failing when the failure comes late. */
const COUNTED_TWICE = /" hook|called multiple times|Uncaught/;

const COUNTS = /(\d+) (?:subtests )?(?:passed|failed|passing|failing)\b/g;
const LEFT_OUT = /Skipped: (\d+)|(?:skipped|expected failures)=(\d+)|(\d+) (?:pending|skips)/g;
/** The closing lines of runners that name no passing test, with how to read from each how many tests ran. */
const TALLIES: [RegExp, (lines: string) => number][] = [
  [/^=* ?(?:\d+ [a-z ]+, )*\d+ [a-z ]+ in [\d.]+s.*/gm, (lines) => sum(lines, COUNTS)],
  [/^ *Tests:? +\d+ \w+.*(?:\d+ total|\(\d+\))$/gm, (lines) => sum(lines, COUNTS)],
  [/^ +\d+ passing \(\w+\)(?:\n +\d+ (?:pending|failing))*$|^test result: .*/gm, (lines) => sum(lines, COUNTS)],
  [/^ℹ (?:pass|fail) \d+$/gm, (lines) => sum(lines, /(\d+)/g)],
  [
    /^Ran \d+ tests? in .*\n\n.*|^(?:\[\w+\] )?Tests run: .*Skipped: \d+$|^\d+ (?:examples?|runs), \d+ .*/gm,
    (lines) => sum(lines, /Ran (\d+)|run: (\d+)|(\d+) (?:example|runs)/g) - sum(lines, LEFT_OUT),
  ],
];

/** What a passing run of the fix shows about the tests that failed in a run of the base. */
export function evidenceOf(base: Run, fix: Run, tests: ReproducerTests): Evidence {
  if (!base.report?.tests.length && !fix.report?.tests.length) return byTally(base, fix);
  const pairs = pairRuns(base, fix).filter(({ name }) => name !== WHOLE_SUITE);
  const passed = testsThat('passed', fix).filter((name) => !FILE.test(name));
  const known = new Set(testsThat('passed', base));
  const [find, fresh] = [finderAmong(tests.all), passed.filter((name) => !known.has(name))];
  // A file, a group or a hook; a second mention of one test; or a case whose name the code under test makes.
  const isNoTest = (name: string): boolean =>
    FILE.test(name) ||
    passed.some((other) => other.startsWith(`${name} > `) || other === name.replace(/ \(\d+\)$/, '')) ||
    (NO_TEST.test(name) && passed.length > 0) ||
    fresh.some((other) => !find(name) || find(name) === find(other));

  const failed = pairs.filter(({ before }) => before === 'failed');
  const unmended = failed.filter(({ name, after }) => (after ? after !== 'passed' : !isNoTest(name)));
  if (unmended.length > 0) {
    const fates = { failed: 'still fails', skipped: 'is skipped', passed: '', absent: 'never finishes' };
    const fate = fates[unmended[0]?.after ?? 'absent'];
    return missing(`what failed on the base ${fate} there: ${someOf(namesOf(unmended))}`);
  }
  if (failed.some(({ name, after }) => after && !FILE.test(name))) return { kind: 'shown' };
  return byChangedTests(passed, fix, tests);
}

/** How many tests a runner says that it ran, if its closing line is a known one. */
export function testsRun(output: string): number | undefined {
  const text = printable(output);
  const counts = TALLIES.flatMap(([form, count]) => {
    const lines = text.match(form);
    return lines ? count(lines.join('\n')) : [];
  });
  return counts.length > 0 ? Math.max(...counts) : undefined;
}

/** For a base that died before it named a test. */
function byChangedTests(passed: string[], fix: Run, { all, changed, due }: ReproducerTests): Evidence {
  if (passed.length === 0) {
    const isScript = all.length === 0 && testsThat('passed', fix).length > 0;
    return isScript ? { kind: 'unreported' } : missing('it reports no test as passed');
  }
  const hasPassed = (test: DeclaredTest): boolean => passed.some(reportedAs(test));
  // Some runners report a test by a description, which cannot be traced to its code.
  if (!all.some(hasPassed)) return { kind: 'shown' };
  const isOptional = ({ text }: DeclaredTest): boolean => /skip|todo|xfail|ignore|disabled|assum|^\s*x/i.test(text);
  const absent = (changed.some(hasPassed) ? due : changed).filter((test) => !hasPassed(test) && !isOptional(test));
  if (absent.length === 0) return { kind: 'shown' };
  return missing(`it does not report the changed tests as passed: ${someOf(absent.map(({ title }) => title))}`);
}

function byTally(base: Run, fix: Run): Evidence {
  const [before, after] = [testsRun(base.output), testsRun(fix.output)];
  if (before === undefined && after === undefined) return { kind: 'unreported' };
  if (after === undefined) return missing('its runner never gets to its summary');
  if (after === 0) return missing('it runs no test');
  const due = (before ?? 0) - hiddenOncePassing(base, fix);
  if (after < due && !COUNTED_TWICE.test(base.output)) return missing(`it runs ${after} of the base's ${due} tests`);
  return { kind: FILE_AS_TEST.test(printable(fix.output)) ? 'unreported' : 'shown' };
}

/** At its usual verbosity, pytest counts a subtest only if it fails. */
const hiddenOncePassing = (base: Run, fix: Run): number =>
  fix.output.includes(' subtests passed') ? 0 : (printable(base.output).match(/^SUBFAILED\b/gm)?.length ?? 0);

const missing = (what: string): Evidence => ({
  kind: 'missing',
  reason: `The reproducer exits with 0 on the fix, but ${what}.`,
});

const sum = (text: string, counts: RegExp): number =>
  [...text.matchAll(counts)].reduce((total, [, ...found]) => total + Number(found.find(Boolean)), 0);
