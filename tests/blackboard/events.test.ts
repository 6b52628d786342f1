import { appendFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readEvents, recordEvent } from '../../scripts/lib/blackboard/events.ts';
import { until } from '../support/sandbox.ts';
import { board } from './support.ts';

test('free text and unknown fields never reach the log', () => {
  const box = board();
  recordEvent(box.project, 'error_encountered', { run: 'r1', kind: 'The model said no', prompt: 'Hello' }, 'a key');
  expect(readEvents(box.project)).toMatchObject([{ type: 'error_encountered', run: 'r1', kind: null }]);
  expect(box.read('.conclave/events.log')).not.toMatch(/model|Hello|a key/);
});

test('a key counts once for each type, and reading filters', () => {
  const { project } = board();
  for (const type of ['test_failed', 'test_failed', 'test_passed']) recordEvent(project, type, {}, 'r1/verify');
  expect(readEvents(project, { since: new Date(0) })).toHaveLength(2);
  expect(readEvents(project, { types: ['test_passed'] })).toHaveLength(1);
  expect(readEvents(project, { since: Date.now() + 60_000 })).toEqual([]);
});

test('a torn line is named, and does not take the next event with it', async () => {
  const box = board();
  recordEvent(box.project, 'bug_fixed', { run: 'r1' });
  appendFileSync(box.path('.conclave/events.log'), '{"v":1,"at":"20');
  recordEvent(box.project, 'bug_fixed', { run: 'r2' });
  const { json, stderr } = await box.conclave(['events', '--json']);
  expect(json.events.map(({ run }) => run)).toEqual(['r1', 'r2']);
  expect(stderr).toMatch(/1 damaged line in .*events\.log/);
});

test('--follow prints new events of a type as they come', async () => {
  const box = board();
  const listener = box.conclave(['events', '--follow', '--json', '--type', 'bug_fixed']);
  for (const run of ['r1', 'r2']) {
    recordEvent(box.project, 'test_passed', { run });
    recordEvent(box.project, 'bug_fixed', { run });
    await until(() => listener.streams.stdout.includes(run) || listener.child.exitCode !== null);
  }
  listener.child.kill();
  const lines = (await listener).stdout.trim().split('\n');
  expect(lines.map((line) => JSON.parse(line).type)).toEqual(['bug_fixed', 'bug_fixed']);
});

test('an unknown type is refused with the known ones', async () => {
  const refused = await board().conclave(['events', '--type', 'bug-found']);
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('issue_found') });
});
