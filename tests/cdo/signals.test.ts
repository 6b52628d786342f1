import { expect, test } from 'vitest';
import { sandbox, until } from '../support/sandbox.ts';
import { addSeat, PAUSE, playHost } from '../support/scripted.ts';
import { ANSWERS, deliberate, FILES, team } from './team.ts';

const pauseIn = (wanted) => ({ agent: ({ turn }) => (turn === wanted ? PAUSE : ANSWERS.agent) });
const signal = ({ box }, text) => box.conclave(['signal', 'last', text, '--json']);
const resume = ({ box }, overrides) => playHost(box, ['next', 'last', '--restart'], team(overrides));

test('"ship it" gives up the running agents and goes to the author', async () => {
  const run = await deliberate('think Which store?', pauseIn(2));
  const { json } = await signal(run, 'OK, ship it!');
  expect([json.steps.map(({ id }) => id), json.started]).toEqual([['final/author'], []]);
  expect((await resume(run)).json).toMatchObject({ outcome: 'shipped', headline: 'Move the queue to SQLite' });
});

test('"stop" ends a run whose seats are at work, with no further call', async () => {
  const box = sandbox({ files: FILES });
  const seat = addSeat(box, 'a', () => new Promise(() => setInterval(() => {}, 1000)));
  const running = box.conclave(['cdo', 'think Which store?', '--json']);
  await until(() => seat.briefs().length === 3);
  await signal({ box }, 'stop');
  const { code, json } = await running;
  expect([code, json.outcome, json.final, seat.briefs().length]).toEqual([3, 'stopped', null, 3]);
});

test('"stop" at the preview announces no model calls', async () => {
  const run = await deliberate('deep Which store?', { approval: 'stop' });
  expect([run.json.outcome, run.notes]).toEqual(['stopped', []]);
});

test('a correction reframes the next turn, and earns one where the run would have ended', async () => {
  const run = await deliberate('think Which store?', pauseIn(2));
  await signal(run, 'stop assuming one server');
  const { json, steps } = await resume(run);
  expect(json.turns).toHaveLength(3);
  expect(steps.find(({ id }) => id.startsWith('turn-3/agent')).text).toContain('stop assuming one server');
});

test('each pause holds until a later signal', async () => {
  const run = await deliberate('deep Which store?', pauseIn(1));
  for (const turn of [2, 3]) {
    await signal(run, 'pause');
    const paused = await resume(run, { pause: PAUSE });
    expect(paused.steps.at(-1).id).toBe(`turn-${turn}/pause-${turn - 1}`);
    expect((await signal(run, 'resume')).json.steps[0].id).toBe(`turn-${turn}/agent/researcher`);
  }
});

test('a correction that comes while the author writes is reported as unheard', async () => {
  const run = await deliberate('think Which store?', { author: PAUSE });
  await signal(run, 'We have no disk.');
  await resume(run);
  expect(run.file('FINAL.md')).toContain('too late for the answer: We have no disk.');
});
