// Builders share the working tree with the user, with git and with other runs.
import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { PAUSE, playHost } from '../support/scripted.ts';
import { plannedShop, planOf } from './planned.ts';
import { build, COUPON, done, inspection, task, writes } from './support.ts';

const quick = (changed = {}) => plannedShop({ suite: undefined, ...changed });
const inspections = ({ steps }) => steps.filter(({ role }) => role === 'inspector').map(({ id }) => id);

function teammate(box, files) {
  box.git('checkout', '-q', '-b', 'teammate');
  box.write(files);
  box.commit('A teammate works');
  box.git('checkout', '-q', 'main');
  box.git('reflog', 'expire', '--expire=all', '--all');
}

test.each([
  ['merged', ['merge', '-q', 'teammate'], []],
  ['merged and not yet committed', ['merge', '-q', '--no-ff', '--no-commit', 'teammate'], ['README.md', 'docs/new.md']],
])("a teammate's commit, %s, is left alone under --yes, and a stray is not", async (_, merge, left) => {
  const box = quick();
  teammate(box, { 'docs/new.md': 'Theirs.\n', 'README.md': 'Theirs too.\n' });
  const merging = () => {
    box.git(...merge);
    return writes(box, { 'src/coupon.js': COUPON, 'extra.js': 'stray' })();
  };
  const { json } = await build(box, { 'build/T1': merging }, ['--yes']);
  expect([box.read('docs/new.md'), box.read('README.md'), box.exists('extra.js')]).toEqual([
    'Theirs.\n',
    'Theirs too.\n',
    false,
  ]);
  expect(json.strays).toEqual([
    { path: 'extra.js', fate: 'reverted' },
    ...left.map((path) => ({ path, fate: 'left' })),
  ]);
  expect(json.outcome).toBe('verified');
});

test("a stray on top of a merge goes back to the merge, and the user's commit of built work stays the run's", async () => {
  const box = quick();
  teammate(box, { 'README.md': 'Theirs.\n', 'tests/theirs.txt': '' });
  const { json } = await build(box, {
    'build/T1': () => {
      box.git('merge', '-q', 'teammate');
      box.write({ 'src/coupon.js': COUPON });
      box.commit('So far');
      return writes(box, { 'README.md': 'Rewritten.\n' })();
    },
    'check-1/strays': 'revert',
  });
  expect(box.read('README.md')).toBe('Theirs.\n');
  expect(json).toMatchObject({
    outcome: 'verified',
    changed: ['src/coupon.js', 'web/cart.html'],
    changed_by_others: ['tests/theirs.txt'],
  });
  execFileSync('sh', ['-c', json.backups[0].restore], { env: box.env });
  expect(box.read('README.md')).toBe('Rewritten.\n');
});

test('what no builder names, and what the user edits before they answer, is not reverted', async () => {
  const box = quick();
  const naming = (files, ...named) => writes(box, files, { ...done, changed_files: named });
  const { json } = await build(box, {
    'build/T2': naming({ 'web/cart.html': 'saved', 'mine.md': 'The user wrote this.' }, './web/cart.html'),
    'build/T1': naming({ 'src/coupon.js': COUPON, 'a.js': '', 'b.js': '' }, 'src/coupon.js', 'a.js', box.path('b.js')),
    'check-1/strays': () => box.write({ 'b.js': 'Now it is mine.' }) ?? 'revert',
    'check-1/unclaimed/strays': 'leave',
  });
  expect(json.strays).toEqual([
    { path: 'a.js', fate: 'reverted' },
    { path: 'b.js', fate: 'left' },
    { path: 'mine.md', fate: 'left' },
  ]);
  expect(['a.js', 'b.js', 'mine.md'].map(box.exists)).toEqual([false, true, true]);
});

test("another run's work is no stray", async () => {
  const box = quick();
  const tasks = [task('T1', 'backend', ['M1', 'M2'], ['lib/'])];
  box.write({ '.claude/plans/other.md': planOf({ tasks, suite: undefined }).replace('aaaaa', 'bbbbb') });
  const other = () =>
    playHost(box, ['implement', 'other', '--host'], (step) =>
      step.commands ? false : writes(box, { 'lib/a.js': '', 'lib.md': '' }, PAUSE)(),
    );
  const { json } = await build(
    box,
    { 'build/T1': async () => (await other()) && writes(box, { 'src/coupon.js': COUPON })() },
    ['--yes'],
  );
  expect(json).toMatchObject({
    outcome: 'verified',
    changed_by_others: ['lib/a.js'],
    strays: [{ path: 'lib.md', fate: 'left' }],
  });
  expect(['lib/a.js', 'lib.md'].map(box.exists)).toEqual([true, true]);
});

test('a built file that is broken while the reviewer reads is checked again', async () => {
  const box = quick();
  const run = await build(box, {
    'review-1/inspector': writes(box, { 'src/coupon.js': 'module.exports = () => 0;\n' }, inspection()),
    'rework-1/builder': done,
    'rework-2/builder': done,
  });
  expect([run.code, run.json.must_haves[0].status]).toEqual([1, 'not_done']);
});

test('after an edit elsewhere the commands run again, and the reviewer is not asked twice', async () => {
  const box = plannedShop();
  const run = await build(box, { 'review-1/inspector': writes(box, { 'NOTES.md': 'Mine.' }, inspection()) }, ['--yes']);
  expect([run.json.outcome, inspections(run), box.read('NOTES.md')]).toEqual([
    'verified',
    ['review-1/inspector'],
    'Mine.',
  ]);
  expect(run.notes.join()).toMatch(/Changed while.*NOTES.md/);
});

test('a tree that never stands still is not verified', async () => {
  const box = quick();
  const editing = (round) => [
    `review-${round}/inspector`,
    writes(box, { 'src/coupon.js': `${COUPON}// ${round}\n` }, inspection()),
  ];
  const run = await build(box, Object.fromEntries([1, 2, 3, 4].map(editing)));
  expect([run.json.outcome, inspections(run).length]).toEqual(['assumed', 4]);
});

test('a suite that cannot start verifies nothing', async () => {
  const { json } = await build(plannedShop({ suite: 'node --test --test-reportr=tap' }));
  expect(json).toMatchObject({
    outcome: 'assumed',
    suite: 'inconclusive',
    must_haves: [{ status: 'assumed' }, { status: 'assumed' }],
  });
});

test("where the plan names no suite, the project's own is found", async () => {
  const box = quick();
  box.write({ 'package.json': '{"scripts": {"test": "node --test"}}' });
  expect((await build(box)).json).toMatchObject({ outcome: 'verified', suite: 'held' });
});

test("a builder's warning, and what a rework says, reach the result", async () => {
  const box = quick();
  const warned = { ...done, warnings: ['Negative totals grow.'] };
  const run = await build(box, {
    'build/T1': writes(box, { 'src/coupon.js': '' }, warned),
    'rework-1/builder': writes(box, { 'src/coupon.js': COUPON }, { ...done, summary: 'It was empty.' }),
  });
  expect(run.json).toMatchObject({
    warnings: [{ step: 'build/T1', text: 'Negative totals grow.' }],
    rework_summaries: ['It was empty.'],
  });
  expect((await box.conclave(['next', run.run])).stdout).toContain('Negative totals grow.');
});

test('a file that a commit replaces during the run is not offered as a backup', async () => {
  const box = plannedShop({ suite: undefined });
  box.write({ 'NEWS.md': 'Old\n' });
  box.commit('Add the news');
  const committing = () => {
    box.write({ 'NEWS.md': 'New\n' });
    box.commit('Change the news');
    return writes(box, { 'src/coupon.js': COUPON })();
  };
  const { json } = await build(box, { 'build/T1': committing });
  expect([json.outcome, json.backups]).toEqual(['verified', undefined]);
});
