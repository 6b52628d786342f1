// Runners whose ordinary output has a line for every test. Their quiet forms name only the failures, and are no report.
import { fullName, type Status, type TestResult, worseOf } from './test-result.ts';

const CARGO_START = /^running \d+ tests?$/m;
const CARGO_TEST = /^test (.+?)(?: - (?:should panic|compile fail|compile))? \.\.\. (.*)$/gm;
const GO_PACKAGE = /^(?:ok {2}|FAIL)\t(\S+)/;
const GO_TEST = /(?:^=== RUN +|--- (PASS|FAIL|SKIP): )(\S+)/;
const PYTEST_TEST = /^(\S+\.\w+::.+?) (PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS)\b(?: \(.*\))? *(?:\[[ \d%/]+\])?$/gm;

const statusFor = (word: string): Status =>
  /^X?PASS/.test(word) ? 'passed' : /^(?:SKIP|XFAIL)/.test(word) ? 'skipped' : 'failed';

/** Reads `cargo test`. */
export function readCargo(text: string): TestResult[] | undefined {
  const programs = text.split(CARGO_START).slice(1);
  const tests = programs.flatMap((output) => {
    const failures = output.split(/^failures:\n/m).slice(1);
    const failed = new Set(failures.at(-1)?.match(/(?<=^ {4})\S.*/gm));
    const finished = /^test result: /m.test(output);
    return [...output.matchAll(CARGO_TEST)].map(([, name = '', word = '']): TestResult => {
      if (/^ignored(?:$|, )/.test(word)) return { name, status: 'skipped' };
      // With --nocapture a test's own output stands where its result would, so the closing list decides.
      const passed = word !== 'FAILED' && !failed.has(name) && (finished || word === 'ok');
      return { name, status: passed ? 'passed' : 'failed' };
    });
  });
  return tests.length > 0 ? tests : undefined;
}

/** Reads `go test -v`, which names each package after its tests. */
export function readGoVerbose(text: string): TestResult[] | undefined {
  if (!/^=== RUN /m.test(text)) return undefined;
  const tests: TestResult[] = [];
  const statuses = new Map<string, Status | undefined>();
  const endPackage = (path?: string): void => {
    for (const [name, status = 'failed'] of statuses) tests.push({ name: fullName(path, name), status });
    statuses.clear();
  };
  for (const line of text.split('\n')) {
    const [, word, name] = GO_TEST.exec(line) ?? [];
    if (name) statuses.set(name, word ? worseOf(statuses.get(name), statusFor(word)) : statuses.get(name));
    else if (GO_PACKAGE.test(line)) endPackage(GO_PACKAGE.exec(line)?.[1]);
  }
  endPackage();
  return tests;
}

/** Reads `pytest -v`. A test whose teardown fails has two lines. */
export function readPytestVerbose(text: string): TestResult[] | undefined {
  const statuses = new Map<string, Status>();
  for (const [, id = '', word = ''] of text.matchAll(PYTEST_TEST)) {
    const name = fullName(...id.split('::'));
    statuses.set(name, worseOf(statuses.get(name), statusFor(word)));
  }
  return statuses.size > 0 ? [...statuses].map(([name, status]) => ({ name, status })) : undefined;
}
