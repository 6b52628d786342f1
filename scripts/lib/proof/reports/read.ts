import { printable } from '../../base/text.ts';
import type { ReportFormat } from '../types.ts';
import { readGoJson } from './go-json.ts';
import { readJunit } from './junit.ts';
import { readTap } from './tap.ts';
import type { TestResult } from './test-result.ts';

export interface TestReport {
  format: ReportFormat;
  tests: TestResult[];
}

/** TAP comes last, because a test that prints it can be quoted in the other two. */
const READERS = [
  ['go-json', readGoJson],
  ['junit', readJunit],
  ['tap', readTap],
] as const;

/** Finds the test report in a file's text or amid a command's output. */
export function readReport(text: string): TestReport | undefined {
  const plain = printable(text);
  const found = READERS.flatMap(([format, read]) => {
    const tests = read(plain);
    return tests ? [{ format, tests }] : [];
  });
  return found.find(({ tests }) => tests.length > 0) ?? found[0];
}
