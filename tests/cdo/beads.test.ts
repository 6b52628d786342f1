// The bd that CI can get, 0.62, stores nothing without a Dolt server, so a stand-in plays a working tracker.
import { expect, test } from 'vitest';
import { lacks } from '../support/needs.ts';
import { sandbox } from '../support/sandbox.ts';
import { addSeat } from '../support/scripted.ts';
import { ANSWERS, FILES, seatScript } from './team.ts';

function project(programs = [], files = {}) {
  const box = sandbox({ files: { ...FILES, ...files }, programs });
  addSeat(box, 'a', seatScript, { data: ANSWERS });
  return Object.assign(box, { deliberate: () => box.conclave(['cdo', 'quick,bd --force, or not?', '--json']) });
}

function standIn(box, answers = { list: [], create: { id: 'q-1' } }) {
  box.program(
    'bd',
    `const args = process.argv.slice(2);
    require('node:fs').appendFileSync(process.env.HOME + '/bd.log', JSON.stringify(args) + '\\n');
    const answer = ${JSON.stringify(answers)}[args[2]] ?? [];
    console.log(JSON.stringify(answer));
    process.exitCode = answer.data?.error ? 1 : 0;`,
  );
  return () => box.read(`${box.home}/bd.log`).trim().split('\n').map(JSON.parse);
}

test.skipIf(lacks('bd'))('the real bd is not set up in a project that has no tracker', async () => {
  const box = project(['bd']);
  const { code, stderr } = await box.deliberate();
  expect([code, box.exists('.beads'), box.git('status', '--short')]).toEqual([0, false, '']);
  expect(stderr).toContain('this project has no tracker');
});

test.skipIf(lacks('bd'))('the real bd takes our commands, and the run outlives its lack of a database', async () => {
  const files = { '.beads/dolt/.keep': '' };
  const rehearsal = project([], files);
  const calls = standIn(rehearsal);
  expect((await rehearsal.deliberate()).json.epic).toBe('q-1');
  expect(calls().map((args) => args[2])).toEqual(['list', 'create', 'close']);
  expect(calls()[1]).toContain('--title=CDO: --force, or not?');
  expect(calls()[2].slice(3)).toEqual(['q-1', '--reason=Move the queue to SQLite']);

  const box = project(['bd'], files);
  for (const args of calls()) {
    const { stdout, stderr } = await box.exec('bd', args);
    expect(stdout + stderr).toContain('dolt is not installed');
  }
  const { code, json, stderr } = await box.deliberate();
  expect([code, json.epic]).toEqual([0, null]);
  expect(stderr).toMatch(/without a beads epic: bd list failed.*dolt is not installed/);
});

const wrapped = (data) => ({ schema_version: 1, data });

test.each([
  ['in an envelope', { list: wrapped([]), create: wrapped({ id: 'q-1' }) }, 'q-1', 'list create close'],
  ['with no list for no issues', { list: wrapped(null), create: wrapped({ id: 'q-1' }) }, 'q-1', 'list create close'],
  [
    'with a version beside its fields',
    { list: [], create: { schema_version: 1, id: 'q-1' } },
    'q-1',
    'list create close',
  ],
  ['with an epic from before', { list: wrapped([{ id: 'q-0' }]) }, 'q-0', 'list close'],
  ['with an error', { list: wrapped({ error: 'locked', hint: 'Wait' }) }, null, 'list'],
])('a bd that answers %s is understood', async (_, answers, epic, commands) => {
  const box = project([], { '.beads/config.yaml': '' });
  const calls = standIn(box, answers);
  const { json, stderr } = await box.deliberate();
  expect([json.epic, calls().map((args) => args[2])]).toEqual([epic, commands.split(' ')]);
  if (!epic) expect(stderr).toContain('bd list failed (locked)');
});

test("a tracker's hooks are the repository's commands, and need approval", async () => {
  const box = project([], { '.beads/hooks/on_create': '#!/bin/sh\n' });
  standIn(box);
  expect((await box.deliberate()).stderr).toContain('hooks were not approved');
  expect(box.exists(`${box.home}/bd.log`)).toBe(false);
});
