import * as z from 'zod';
import { fullName, type TestResult } from './test-result.ts';

const eventSchema = z.object({
  Action: z.string(),
  Package: z.string().optional(),
  Test: z.string().optional(),
});

/** A test that starts and never ends was cut short by a panic or a time-out. */
const STATUS_AFTER = new Map<string, TestResult['status']>([
  ['run', 'failed'],
  ['fail', 'failed'],
  ['pass', 'passed'],
  ['skip', 'skipped'],
]);

/** Before Go 1.24, a package that does not compile is reported in plain text. */
const UNBUILT = /^FAIL\t(\S+) \[(?:build|setup) failed\]/;

/** Reads `go test -json`. A package that fails with no failing test counts as one failed test. */
export function readGoJson(text: string): TestResult[] | undefined {
  const events = text.split('\n').flatMap((line) => readEvent(line) ?? []);
  if (events.length === 0) return undefined;
  const statuses = new Map<string, TestResult['status']>();
  const explained = new Set<string | undefined>();
  for (const { Action, Package, Test } of events) {
    const status = STATUS_AFTER.get(Action);
    if (status && Test) statuses.set(fullName(Package, Test), status);
    if (Action !== 'fail') continue;
    if (!Test && !explained.has(Package)) statuses.set(fullName(Package), 'failed');
    explained.add(Package);
  }
  return [...statuses].map(([name, status]) => ({ name, status }));
}

function readEvent(line: string): z.infer<typeof eventSchema> | undefined {
  const unbuilt = UNBUILT.exec(line);
  if (unbuilt) return { Action: 'fail', Package: unbuilt[1] };
  if (!line.startsWith('{')) return undefined;
  try {
    const event = eventSchema.parse(JSON.parse(line));
    return event.Package || event.Test ? event : undefined;
  } catch {
    return undefined;
  }
}
