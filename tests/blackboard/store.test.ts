import { existsSync, readdirSync, rmSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderKey } from '../../scripts/lib/base/places.mjs';
import { until } from '../support/sandbox.ts';
import { board, bug, council, EXPERIENCES } from './support.ts';

const task = (task_description, fields = {}) => ({ task_type: 'task', task_description, ...fields });

test('an experience is one masked file, named by date and slug, that git does not see', async () => {
  const box = board();
  await box.record(task(`Rotate ghp_${'a1B2'.repeat(9)} now`, { mine: { kept: true } }));
  expect(box.files()).toEqual([expect.stringMatching(/^\d{4}-\d\d-\d\d-rotate-masked-now-[\da-f]{12}\.json$/)]);
  const stored = JSON.parse(box.read(join(EXPERIENCES, box.files()[0])));
  expect(stored).toMatchObject({ task_description: 'Rotate [masked] now', mine: { kept: true }, format_version: 1 });
  expect(box.git('status', '--porcelain')).toBe('');
});

test('any id is kept, and equal texts stay separate', async () => {
  const box = board();
  const ids = ['../../escape', 'a/b', 'A/B', 'CON', '__proto__', ' spaced ', 'é'.repeat(300)];
  await box.record(...ids.map((id) => task('The same text', { id })), task('The same text'), task('The same text'));
  const { matches } = await box.json('search', 'same text', '--limit', '20');
  expect(matches.map(({ id }) => id)).toEqual(expect.arrayContaining(ids));
  expect([matches.length, box.files().length]).toEqual([9, 9]);
});

test('recording an id again replaces it, and keeps its outcome', async () => {
  const box = board();
  await box.record(task('First', { id: 'x' }));
  await box.run(['outcome', 'x', 'Held']);
  expect((await box.record(task('First', { id: 'x' }))).json.recorded[0].status).toBe('unchanged');
  expect((await box.record(task('Second', { id: 'x' }))).json.recorded[0].status).toBe('replaced');
  expect((await box.json('list')).experiences).toMatchObject([{ summary: 'Second', outcome: 'held' }]);
});

test('recording the id of a file that was named by hand replaces that one too', async () => {
  const box = board();
  box.write({ [`${EXPERIENCES}/by-hand.json`]: JSON.stringify(task('First', { id: 'x' })) });
  await box.run(['outcome', 'x', 'held']);
  expect((await box.record(task('Second', { id: 'x' }))).json.recorded[0].status).toBe('replaced');
  expect((await box.json('list')).experiences).toMatchObject([{ summary: 'Second', outcome: 'held' }]);
  expect(box.files()).toEqual(['by-hand.json']);
});

test.each([
  [[task('Fine'), { task_type: 'bug' }], 'item 2 is not valid: task_description'],
  [[task('One', { id: 'x' }), task('Other', { id: 'x' })], 'have the id "x"'],
  [[task('Fine'), task('Huge', { log: 'x'.repeat(5e6) })], 'over the limit'],
  [[task('Deep', { nest: JSON.parse('['.repeat(99) + ']'.repeat(99)) })], 'nested more than'],
])('a bad batch stores nothing (%#)', async (batch, problem) => {
  const box = board();
  expect(await box.record(...batch)).toMatchObject({ code: 2, stderr: expect.stringContaining(problem) });
  expect(box.exists(EXPERIENCES)).toBe(false);
});

test('thirty writers of one slug, and ten of one context, lose nothing', async () => {
  const box = board();
  await box.record(council({ id: 'c' }));
  const writers = Array.from({ length: 30 }, () => box.record(bug()));
  const others = Array.from({ length: 10 }, (_, n) =>
    box.run(n % 2 ? ['constraint', 'add', `Rule ${n}`] : ['outcome', 'c', 'held']),
  );
  const acknowledged = (await Promise.all(writers)).map(({ json }) => json.recorded[0].id);
  await Promise.all(others);
  expect(await box.ids('--type', 'bug')).toEqual(acknowledged.sort());
  expect((await box.json('constraint', 'list')).constraints).toHaveLength(5);
  expect((await box.json('show', 'c')).experience.outcome_history).toHaveLength(5);
  expect(JSON.parse(box.read('.conclave/blackboard/patterns.json')).codebase_insights[0].support).toBe(30);
  expect(box.read('.conclave/events.log').match(/experience_recorded/g)).toHaveLength(31);
});

test('a kill in mid-write, and the lock that it leaves, harm nothing', async () => {
  const box = board();
  await box.record(task('Acknowledged', { id: 'safe' }));
  const writer = box.record(...Array.from({ length: 3000 }, (_, n) => task(`Entry ${n}`)));
  await until(() => box.files().length > 20 || writer.child.exitCode !== null);
  writer.child.kill('SIGKILL');
  expect(await writer).toMatchObject({ signal: 'SIGKILL' });
  const lock = join(box.home, '.local/state/conclave/projects', folderKey(box.root), 'blackboard.lock');
  box.write({ [join(lock, `${writer.child.pid}.31.ticket`)]: '' });
  expect(await box.run(['outcome', 'safe', 'held'])).toMatchObject({ code: 0, stderr: '' });
  expect(readdirSync(lock)).toEqual([]);
  expect(await box.ids()).toHaveLength(box.files().filter((name) => name.endsWith('.json')).length);
});

test('damaged files are named and kept, and the rest works', async () => {
  const box = board();
  await box.record(council({ id: 'good' }));
  box.write({
    [`${EXPERIENCES}/torn.json`]: '{"task_type": "bu',
    [`${EXPERIENCES}/newer.json`]: JSON.stringify(task('Queue', { format_version: 2 })),
    '.conclave/blackboard/context.json': '<<<<<<< HEAD',
    'private.json': JSON.stringify(task('Queue')),
  });
  symlinkSync(box.path('private.json'), box.path(`${EXPERIENCES}/link.json`));
  const found = await box.run(['search', 'queue']);
  expect(found.json.matches).toMatchObject([{ id: 'good' }]);
  for (const name of ['torn.json', 'newer.json', 'link.json']) expect(found.stderr).toContain(name);
  expect(box.files()).toHaveLength(4);

  const { stderr, json } = await box.run(['constraint', 'add', 'No new services']);
  expect(json.constraints).toEqual(['No new services']);
  expect(box.read(/kept as (\S+),/.exec(stderr)[1])).toBe('<<<<<<< HEAD');
});

test('recording the id of a damaged file again does not write over it', async () => {
  const box = board();
  const [{ path }] = (await box.record(task('Note', { id: 'x' }))).json.recorded;
  box.write({ [path]: '<<<<<<< HEAD' });
  await box.record(task('Note', { id: 'x' }));
  expect([box.read(path), await box.ids()]).toEqual(['<<<<<<< HEAD', ['x']]);
});

test('the index follows edits by hand, and its own loss', async () => {
  const box = board();
  const [{ path }, gone] = (await box.record(task('alpha', { id: 'edited' }), task('gamma'))).json.recorded;
  await box.run(['search', 'alpha']);
  const { atime, mtime } = statSync(path);
  box.write({
    [path]: box.read(path).replace('alpha', 'gamma'),
    [`${EXPERIENCES}/by-hand.json`]: `\uFEFF${JSON.stringify(task('gamma rays'))}\r\n`,
  });
  utimesSync(path, atime, mtime);
  rmSync(gone.path);
  const found = async () => (await box.json('search', 'gamma')).matches.map(({ id }) => id);
  expect(await found()).toEqual(['edited', 'by-hand']);
  const cache = join(box.home, '.cache/conclave/blackboard');
  box.write({ [join(cache, readdirSync(cache)[0])]: 'rubbish' });
  expect(await found()).toEqual(['edited', 'by-hand']);
});

test('forgetting removes the file, its words in the index and its patterns', async () => {
  const box = board();
  const { recorded } = (await box.record(bug({ note: 'zanzibar' }), bug(), bug())).json;
  await box.run(['forget', recorded[0].id]);
  const cache = join(box.home, '.cache/conclave/blackboard');
  expect(existsSync(recorded[0].path)).toBe(false);
  expect(box.read(join(cache, readdirSync(cache)[0]))).not.toContain('zanzibar');
  expect((await box.json('patterns')).recurring_issues).toEqual([]);
  expect((await box.run(['show', recorded[0].id])).code).toBe(2);
});

test('a team commits experiences, constraints and config, and two branches merge', async () => {
  const box = board();
  await box.run(['constraint', 'add', 'From before']);
  box.write({ '.conclave/config.yaml': 'team: two people\n' });
  await box.run(['share']);
  box.commit();
  for (const [branch, constraint] of [
    ['-qb', 'Theirs'],
    ['-q', 'Ours'],
  ]) {
    box.git('checkout', branch, branch === '-q' ? 'main' : 'other');
    await box.record(bug());
    await box.run(['constraint', 'add', constraint]);
    box.commit();
  }
  box.git('merge', '-q', '--no-edit', 'other');
  expect(await box.ids()).toHaveLength(2);
  expect(box.git('ls-files', '.conclave').split('\n')).toEqual([
    '.conclave/.gitattributes',
    '.conclave/.gitignore',
    ...box
      .files()
      .sort()
      .map((name) => `${EXPERIENCES}/${name}`),
    '.conclave/config.yaml',
    '.conclave/constraints.txt',
  ]);

  box.git('clone', '-q', '.', '../clone');
  const inClone = async (...args) =>
    (await box.conclave(['blackboard', 'constraint', ...args, '-C', '../clone', '--json'])).json.constraints;
  expect(await inClone('list')).toEqual(['From before', 'Ours', 'Theirs']);
  expect(await inClone('remove', 'ours')).toEqual(['From before', 'Theirs']);
  expect(box.read('../clone/.conclave/constraints.txt')).toBe('From before\nTheirs\n');
});
