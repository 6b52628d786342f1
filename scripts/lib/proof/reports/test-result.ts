import type { ZodType } from 'zod';
import { distinct } from '../../base/lists.ts';

export type Status = 'passed' | 'failed' | 'skipped';

export interface TestResult {
  /** With the names of the groups around it. Not always unique. */
  name: string;
  status: Status;
}

/** Joins the names of groups and a test, leaving out blanks and repeats. */
export const fullName = (...parts: (string | undefined)[]): string =>
  distinct(parts.map((part) => part?.trim()).filter(Boolean)).join(' > ');

/** A test that is reported twice has passed only if it passed both times. */
export const worseOf = (first: Status | undefined, second: Status): Status =>
  first === 'failed' || (first === 'skipped' && second === 'passed') ? first : second;

/** One line of JSON amid other output, if it fits the schema. */
export function jsonLine<Value>(line: string, schema: ZodType<Value>): Value | undefined {
  try {
    return line.startsWith('{') ? schema.parse(JSON.parse(line)) : undefined;
  } catch {
    return undefined;
  }
}
