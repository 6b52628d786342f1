import { expect, test } from 'vitest';
import { share } from '../../scripts/lib/dashboard/tables.ts';
import { parseWhen } from '../../scripts/lib/dashboard/when.ts';
import { table } from '../council/table.ts';
import { postgres, sqlite } from '../report/runs.ts';
import { sandbox } from '../support/sandbox.ts';

const DAY = 86_400_000;
const line = ([daysAgo, type, fields]) =>
  `${JSON.stringify({ v: 1, at: new Date(Date.now() - daysAgo * DAY), type, ...fields })}\n`;

test('with no events it says how to begin, and writes nothing', async () => {
  const box = sandbox();
  expect(await box.conclave(['dashboard'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('conclave council'),
  });
  expect(box.exists('.conclave')).toBe(false);
});

test('a council counts once whatever its rounds, and its decision is followed until it has an outcome', async () => {
  const { box, ask } = table({ a: sqlite, b: sqlite, c: sqlite, d: postgres, e: () => process.exit(1) });
  const { experience, synthesized } = (await ask()).json;
  const look = async () => (await box.conclave(['dashboard', '--json'])).json;
  const first = await look();
  expect(synthesized.rounds).toBeGreaterThan(1);
  expect(first).toMatchObject({ stale: [], awaiting_outcome: [{ id: experience, verdict: 'SQLite' }] });
  expect(first.period).toMatchObject({ skills: { council: 1 }, margins: { 'majority, 3 of 5': 1 }, experiences: 1 });
  expect(first.period.seats.d.invented_citations).toBeGreaterThan(0);
  expect(first.period.seats.e.failures.error).toBeGreaterThan(0);

  box.write({ 'src/db.ts': 'export const db = null;\n' });
  await box.conclave(['blackboard', 'outcome', experience, 'held']);
  expect(await look()).toMatchObject({ stale: [{ changed: ['src/db.ts'] }], awaiting_outcome: [] });
  const { stdout } = await box.conclave(['dashboard']);
  expect(stdout).toMatch(/1 run: 1 verdict\n1 decision has gone stale/);
  expect(stdout).toMatch(/Track record\n.*\n {2}a +1 of 1 +–\n[\s\S]* {2}d +– +0 of 1\n/);
  expect(stdout).not.toContain('Tokens reported');
  expect(stdout.split('\n').filter((each) => each.length > 80)).toEqual([]);
});

test("the session is the host's own runs, and the period is what --since says", async () => {
  const events = [
    [20, 'task_started', { run: 'old', skill: 'cdo' }],
    [3, 'task_started', { run: 'mine', skill: 'planning', session: 's1' }],
    [3, 'task_started', { run: 'theirs', skill: 'planning', session: 's2' }],
    [3, 'plan_presented', { run: 'theirs' }],
    [3, 'plan_presented', { run: 'mine' }],
    [3, 'plan_presented', { run: 'mine' }],
    [3, 'plan_approved', { run: 'mine' }],
    [3, 'pattern_promoted', { pattern: 'p' }],
    [3, 'bug_fixed', { run: 'theirs' }],
    [3, 'seat_answered', { run: 'theirs', seat: 'constructor', ok: false, kind: 'quota', tokens: 'many' }],
    [2, 'task_completed', { run: 'mine', outcome: 'approved', ms: 90_000, calls: 4, tokens: 12_000 }],
  ];
  const box = sandbox({ files: { '.conclave/events.log': `${events.map(line).join('')}{"torn\n` } });
  const env = { CLAUDECODE: '1', CLAUDE_CODE_SESSION_ID: 's1' };
  const { json, stderr } = await box.conclave(['dashboard', '--json'], { env });
  expect(json.session).toMatchObject({
    plans: { presented: 1, approved: 1 },
    patterns: 1,
    bugs_fixed: 0,
    tokens: 12_000,
  });
  expect(json.period).toMatchObject({
    runs: { started: 2 },
    bugs_fixed: 1,
    seats: { constructor: { calls: 1, tokens: 0 } },
  });
  expect(stderr).toContain('1 damaged line');
  expect((await box.conclave(['dashboard'], { env })).stdout).toMatch(/Plans approved +1 of 1 +1 of 2\n/);

  const all = (await box.conclave(['dashboard', '--since', 'all', '--json'])).json;
  expect([all.session.events, all.period.skills]).toEqual([0, { cdo: 1, planning: 2 }]);
});

test('it explains the words that a newcomer cannot know', async () => {
  const events = [
    [1, 'task_started', { run: 'r', skill: 'council' }],
    [1, 'seat_answered', { run: 'r', seat: 'subagent', ok: true }],
    [1, 'council_voted', { session_id: 'r', models_count: 3, agreement_ratio: 0.67 }],
    [1, 'review_complete', { run: 'r', skill: 'council', outcome: 'majority' }],
  ];
  const box = sandbox({ files: { '.conclave/events.log': events.map(line).join('') } });
  const { stdout } = await box.conclave(['dashboard']);
  for (const words of ['An experience is', 'majority, 2 of 3 seats', 'An invented citation is', '`subagent` is'])
    expect(stdout).toContain(words);
});

test('a small sample gets no percentage', () => {
  expect([share(2, 3), share(15, 20)]).toEqual(['2 of 3', '15 of 20 (75%)']);
});

const NOW = new Date(2026, 0, 20, 15);

test.each([
  ['12h', new Date(2026, 0, 20, 3)],
  [' 3 Days ago', new Date(2026, 0, 17, 15)],
  ['last week', new Date(2026, 0, 13, 15)],
  ['yesterday', new Date(2026, 0, 19)],
  ['2026-01-05', new Date(2026, 0, 5)],
  ['2026-01-05T10:00:00Z', new Date(Date.UTC(2026, 0, 5, 10))],
  ['999999y', new Date(0)],
])('%s is a moment', (text, moment) => {
  expect(parseWhen(text, NOW)).toEqual(moment);
});

test.each(['', '7', '5m', '-3d', '01/02/2025', '2025-02-30', '2027-01-01'])('"%s" is refused', (text) => {
  expect(() => parseWhen(text, NOW)).toThrow('Give a span');
});
