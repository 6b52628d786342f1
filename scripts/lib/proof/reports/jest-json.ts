import * as z from 'zod';
import { fullName, jsonLine, type TestResult } from './test-result.ts';

const testSchema = z.object({ ancestorTitles: z.array(z.string()), title: z.string(), status: z.string() });
const fileSchema = z.object({ name: z.string(), status: z.string(), assertionResults: z.array(testSchema) });
const reportSchema = z.object({ numTotalTests: z.number(), testResults: z.array(fileSchema) });

/** A test may leave its last line open, so the report need not start one. */
const REPORT = /\{"numFailedTestSuites":.*|\{"numTotalTestSuites":.*/g;

/** Reads `jest --json`, the one report that jest has built in. Vitest's JSON has the same shape. */
export function readJestJson(text: string): TestResult[] | undefined {
  const reports = (text.match(REPORT) ?? []).flatMap((line) => jsonLine(line, reportSchema) ?? []);
  return reports.length > 0 ? reports.flatMap(({ testResults }) => testResults.flatMap(testsOf)) : undefined;
}

export const withoutJestJson = (text: string): string => text.replace(REPORT, '');

/** A file that fails with no failing test, as when it does not load, counts as one failed test. */
function testsOf(file: z.infer<typeof fileSchema>): TestResult[] {
  const tests = file.assertionResults.map(
    ({ ancestorTitles, title, status }): TestResult => ({
      name: fullName(file.name, ...ancestorTitles, title),
      status: status === 'passed' || status === 'failed' ? status : 'skipped',
    }),
  );
  const isUnexplained = file.status === 'failed' && tests.every(({ status }) => status !== 'failed');
  return isUnexplained ? [...tests, { name: file.name, status: 'failed' }] : tests;
}
