import { distinct } from '../../base/lists.ts';
import { printable } from '../../base/text.ts';
import type { ReportFormat } from '../types.ts';
import { readGoJson } from './go-json.ts';
import { readJestJson } from './jest-json.ts';
import { findDocuments, readJunit } from './junit.ts';
import { readCargo, readGoVerbose, readPytestVerbose } from './plain.ts';
import { readTap } from './tap.ts';
import { fullName, type TestResult, worseOf } from './test-result.ts';

export interface TestReport {
  /** Of the part with the most tests, where a suite reports in several formats. */
  format: ReportFormat;
  tests: TestResult[];
}

const READERS = [
  ['go-json', readGoJson],
  ['jest-json', readJestJson],
  ['junit', readJunit],
  ['tap', readTap],
  ['cargo', readCargo],
  ['go-verbose', readGoVerbose],
  ['pytest-verbose', readPytestVerbose],
] as const;

/** What pnpm, Turborepo, Lerna, concurrently or Compose put before each line, known by the report that follows it. */
const PREFIX =
  /^(?!(?:not )?ok )([^\s#{<"][^"\n]{0,100}?[:\]|] )(?:TAP version \d+$|1\.\.\d+$|(?:not )?ok 1 - |<testsuites?[ >]|\{"(?:Time|num\w+)":|running \d+ tests?$|=== RUN |=+ test session starts)/gm;

/** All the tests that a command reports, amid its output and in the texts of the files that it wrote. */
export function readReport(output: string, written: string[] = []): TestReport | undefined {
  const parts: TestReport[] = [];
  for (const texts of [written, [output]]) {
    const found = texts.flatMap((text) => reportsIn(printable(text)));
    for (const [format] of READERS) {
      const own = found.filter((report) => report.format === format);
      if (own.length > 0) addPart(parts, { format, tests: own.flatMap(({ tests }) => tests) });
    }
  }
  const [largest] = parts.toSorted((a, b) => b.tests.length - a.tests.length);
  return largest && { format: largest.format, tests: parts.flatMap(({ tests }) => tests) };
}

function reportsIn(text: string): TestReport[] {
  const prefixes = distinct([...text.matchAll(PREFIX)].map(([, prefix = '']) => prefix));
  const streams = new Map<string, string[]>(['', ...prefixes.sort()].map((prefix) => [prefix, []]));
  for (const line of text.split('\n')) {
    const prefix = prefixes.findLast((each) => line.startsWith(each)) ?? '';
    streams.get(prefix)?.push(line.slice(prefix.length));
  }
  return [...streams].flatMap(([prefix, lines]) => readStream(lines.join('\n'), prefix.replace(/[:|]? $/, '')));
}

function readStream(text: string, group: string): TestReport[] {
  // JUnit quotes what its tests print, which may look like any other report.
  const outside = findDocuments(text).reduce((rest, document) => rest.replace(document, ''), text);
  return READERS.flatMap(([format, read]) => {
    const tests = read(format === 'junit' ? text : outside);
    return tests
      ? { format, tests: group ? tests.map((test) => ({ ...test, name: fullName(group, test.name) })) : tests }
      : [];
  });
}

/** A runner with two reporters, or behind `tee`, tells of each test twice. Such a twin adds no test, though its failures count. */
function addPart(parts: TestReport[], part: TestReport): void {
  const ownName = ({ name }: TestResult): string => name.split(' > ').at(-1) ?? '';
  const inOrder = ({ tests }: TestReport): TestResult[] => tests.toSorted((a, b) => compare(ownName(a), ownName(b)));
  const added = inOrder(part);
  const twin = parts
    .map(inOrder)
    .find((tests) => tests.length === added.length && tests.map(ownName).join() === added.map(ownName).join());
  if (!twin) parts.push(part);
  for (const [at, test] of twin?.entries() ?? []) test.status = worseOf(added[at]?.status, test.status);
}

const compare = (a: string, b: string): number => Number(a > b) - Number(a < b);
