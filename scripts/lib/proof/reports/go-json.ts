import * as z from 'zod';
import { fullName, jsonLine, type Status, type TestResult, worseOf } from './test-result.ts';

const eventSchema = z
  .object({
    Action: z.string(),
    Package: z.string().optional(),
    ImportPath: z.string().optional(),
    Test: z.string().optional(),
    Output: z.string().optional(),
  })
  .refine((event) => event.Package || event.ImportPath || event.Test);

type Event = z.infer<typeof eventSchema>;

const ENDINGS = new Map<string, Status>([
  ['fail', 'failed'],
  ['pass', 'passed'],
  ['skip', 'skipped'],
]);

/** Before Go 1.24, a package that does not compile is reported in plain text. */
const UNBUILT = /^FAIL\t(\S+) \[(?:build|setup) failed\]/;

/** Reads `go test -json`. A package that fails with no failing test counts as one failed test. */
export function readGoJson(text: string): TestResult[] | undefined {
  const events = text.split('\n').map((line): Event | undefined => {
    const unbuilt = UNBUILT.exec(line);
    return unbuilt ? { Action: 'fail', Package: unbuilt[1] } : jsonLine(line, eventSchema);
  });
  const statuses = statusesOf(events.filter((event) => event !== undefined));
  return events.some(Boolean) ? [...statuses].map(([name, status]) => ({ name, status })) : undefined;
}

/** The lines with each event in the form of its text. Like plain `go test`, it is silent about tests that pass. */
export function withGoOutput(lines: string[]): string[] {
  const events = lines.map((line) => jsonLine(line, eventSchema));
  const statuses = statusesOf(events.filter((event) => event !== undefined));
  return lines.flatMap((line, at) => {
    const event = events[at];
    if (!event) return line;
    const matters = !event.Test || statuses.get(fullName(event.Package, event.Test)) === 'failed';
    return matters && event.Output ? event.Output.replace(/\n$/, '') : [];
  });
}

function statusesOf(events: Event[]): Map<string, Status> {
  const ended = new Map<string, Status | undefined>();
  const running = new Set<string>();
  const explained = new Set<string | undefined>();
  for (const { Action, Package, Test } of events) {
    const [name, status] = [fullName(Package, Test), ENDINGS.get(Action)];
    if (Test && Action === 'run') {
      running.add(name);
      ended.set(name, ended.get(name));
    } else if (status && (Test || (status === 'failed' && !explained.has(Package)))) {
      running.delete(name);
      ended.set(name, worseOf(ended.get(name), status));
    }
    if (status === 'failed') explained.add(Package);
  }
  // A test that starts and never ends was cut short by a panic or a time-out.
  return new Map([...ended].map(([name, status]) => [name, status && !running.has(name) ? status : 'failed']));
}
