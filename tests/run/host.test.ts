import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ASK, table } from '../council/table.ts';
import { stopWorker } from '../support/crashes.ts';
import { until } from '../support/sandbox.ts';
import { block, playHost } from '../support/scripted.ts';

const sqlite = { choice: 'sqlite' };
const env = { CLAUDECODE: '1' };
const slow = async () => {
  while (!require('node:fs').existsSync(`${process.env.HOME}/go`)) await new Promise((wake) => setTimeout(wake, 50));
  return { choice: 'sqlite' };
};

async function begin(scripts) {
  const made = table(scripts);
  const first = await made.box.conclave([...ASK, ...made.flags, '--host', '--yes', '--json'], { env });
  const next = (...words) => made.box.conclave(['next', first.json.run, '--json', ...words], { env });
  return { ...made, first, next };
}

test("the host's steps come at once while seats run on, detached, and only once", async () => {
  const { box, first, next } = await begin({ a: slow, b: slow });
  expect(first.json).toMatchObject({
    status: 'waiting',
    steps: [{ id: 'round-1/subagent-architect', kind: 'agent', agent: 'conclave:councillor', model: null }],
  });
  const again = await next('--wait', '0');
  expect(again.json).toMatchObject({ status: 'running', steps: [], running: ['round-1/a', 'round-1/b'] });
  expect((await next('--restart')).json.steps).toHaveLength(1);

  const refused = await next('--answer', 'round-1/a', first.json.steps[0].brief);
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('takes no answer from the host') });

  writeFileSync(`${box.home}/go`, '');
  await until(async () => (await box.conclave(['status', 'last', '--json'])).json.running.length === 0);
  const answered = await box.conclave(['next', 'last', '--answer', 'round-1/subagent-architect', '-', '--json'], {
    input: block(sqlite),
  });
  expect(answered.json).toMatchObject({ status: 'done', synthesized: { outcome: 'unanimous' } });
});

test('two calls of next at once hand a step to one of them', async () => {
  const { first, next } = await begin({ a: sqlite, b: sqlite });
  writeFileSync(first.json.steps[0].answer, 'Hard to say.');
  const both = await Promise.all([next(), next()]);
  expect(both.flatMap(({ json }) => json.steps)).toMatchObject([{ attempt: 2 }]);
});

test('a bad answer comes back with its fault twice, and then counts as failed', async () => {
  const { box, flags } = table({ a: sqlite, b: sqlite });
  const { json, steps } = await playHost(box, [...ASK, ...flags, '--host', '--yes'], () => ({ choice: 'mysql' }));
  expect(steps.map(({ attempt }) => attempt)).toEqual([1, 2, 3]);
  expect(steps[1].text).toMatch(/sent back[\s\S]*"mysql", is not one option/);
  expect(json.failed).toMatchObject([{ seat: 'subagent-architect', kind: 'error' }]);
});

test('the user sees the frame and the seats before anything is sent, and can call it off', async () => {
  const { box, flags, seats } = table({ a: sqlite });
  const { json, steps, notes } = await playHost(box, [...ASK, ...flags, '--host'], () => 'Cancel');
  expect(steps[0].question).toContain('Options: SQLite; Postgres');
  expect(notes[0]).toMatch(/A \(a-inc, guest\), Subagent: architect[\s\S]*one model family/);
  expect([json.status, seats.a.briefs()]).toEqual(['cancelled', []]);
});

test('a question takes only its choices, and a run only what it asked for', async () => {
  const { box, flags } = table({ a: sqlite });
  await box.conclave([...ASK, ...flags, '--host'], { env });
  const refusal = async (...args) => (await box.conclave(args)).stderr;
  expect(await refusal('next', 'last', '--reply', 'frame/confirm', 'maybe')).toContain('Answer go or cancel.');
  expect(await refusal('next', 'last', '--fail', 'nothing')).toContain('It waits for frame/confirm.');
  expect(await refusal('approve', 'last', 'rm -rf .')).toContain('has not asked to run');
  expect(await refusal('signal', 'last', 'stop')).toContain('takes no signals');
  expect(await refusal('next', '../../etc')).toContain('There is no run');
});

test('a host that cannot isolate workers gets no quorum, and a pointer', async () => {
  const { box, flags } = table({ a: sqlite });
  const { code, json } = await playHost(box, [...ASK, ...flags, '--host', '--no-subagents'], () => 'go');
  expect([code, json.synthesized.outcome]).toEqual([3, 'no_quorum']);
  expect(json.advice).toContain('/cdo think');
});

test('an answer over the limit fails its step and no more', async () => {
  const { box, flags } = table({ a: sqlite, b: sqlite });
  const { json } = await playHost(box, [...ASK, ...flags, '--host', '--yes'], () => 'x'.repeat(3_000_000));
  expect(json).toMatchObject({ status: 'done', failed: [{ reason: expect.stringContaining('is over') }] });
});

test('a seat cannot steer its run', async () => {
  const { box } = await begin({ a: sqlite, b: sqlite });
  expect((await box.conclave(['cancel', 'last'], { env: { CONCLAVE_SEAT: '1' } })).code).toBe(2);
});

test('a run that waits for the host needs no worker', async () => {
  const { box, first, next } = await begin({ a: sqlite, b: sqlite });
  await next();
  await stopWorker(box);
  expect((await next()).json).toMatchObject({ status: 'waiting', steps: [] });
  writeFileSync(first.json.steps[0].answer, block(sqlite));
  expect((await next()).json.status).toBe('done');
});
