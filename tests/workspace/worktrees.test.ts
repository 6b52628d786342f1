import { existsSync, renameSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { listBackups } from '../../scripts/lib/workspace/backup.ts';
import { recordAgentsTree } from '../../scripts/lib/workspace/worktree-record.ts';
import {
  createWorktree,
  discardWorktrees,
  removeWorktrees,
  resetWorktree,
  vouchForFiles,
} from '../../scripts/lib/workspace/worktrees.ts';
import { contents, fingerprint, onDisk, workspace } from './support.ts';

async function withWorktree(box) {
  const request = { holder: 'run', name: 'fix', tree: await box.capture() };
  const worktree = await createWorktree(box.project, request);
  const write = (files) => {
    for (const [path, text] of Object.entries(files)) box.write({ [join(worktree.folder, path)]: text });
  };
  return { request, worktree, write, git: (...args) => box.git('-C', worktree.folder, ...args) };
}

test("an agent's edits and commits stay in the worktree, and a captured tree outlives it", async () => {
  const box = workspace({ files: { a: '1\n' } });
  box.write({ draft: 'uncommitted\n' });
  const before = fingerprint(box.root);
  const { request, worktree, write, git } = await withWorktree(box);
  expect(worktree.folder).toBe(join(box.project.state, 'worktrees/run/fix'));
  expect(await box.capture(worktree.folder)).toBe(worktree.tree);

  write({ a: '2\n' });
  expect(git('diff', '--name-only')).toBe('a');
  git('commit', '-qam', 'Fix');
  git('gc', '-q', '--prune=now');
  expect(await createWorktree(box.project, request)).toEqual(worktree);

  const tree = await box.capture(worktree.folder);
  discardWorktrees(box.project, 'run');
  expect(box.exists(worktree.folder)).toBe(false);
  expect(await contents(box.project, tree)).toEqual({ a: '2\n', draft: 'uncommitted\n' });
  expect(fingerprint(box.root)).toEqual(before);
});

test('bisect works', async () => {
  const box = workspace();
  box.git('tag', 'good');
  box.commit('Harmless');
  box.write({ bug: '' });
  const culprit = box.commit('Break it');
  box.write({ draft: '' });
  const { git } = await withWorktree(box);
  git('bisect', 'start', 'HEAD', 'good');
  expect(git('bisect', 'run', 'test', '!', '-e', 'bug')).toContain(`${culprit} is the first bad commit`);
});

test('a half-made worktree is made again', async () => {
  const box = workspace({ files: { a: '1' } });
  box.write({ [join(box.project.state, 'worktrees/run/fix/.git/index.lock')]: '' });
  expect(onDisk((await withWorktree(box)).worktree.folder)).toEqual({ a: '1' });
});

test('a reset gives exactly the tree, and spares ignored files unless told what to keep', async () => {
  const box = workspace({ files: { a: '1', '.gitignore': 'dist\nnode_modules\n' } });
  const { worktree, write, git } = await withWorktree(box);
  box.write({ b: '2' });
  const [tree, files] = [await box.capture(), onDisk(box.root)];
  const installed = { 'packages/[x]/node_modules/y/index.js': '' };
  write({ a: '9', stray: '', 'dist/out.js': '', ...installed });
  git('commit', '-qam', 'Attempt');

  await resetWorktree(box.project, worktree, tree);
  expect(onDisk(worktree.folder)).toEqual({ ...files, ...installed, 'dist/out.js': '' });
  expect(git('status', '--porcelain')).toBe('');
  await resetWorktree(box.project, worktree, tree, { keep: ['packages/[x]/node_modules'] });
  expect(onDisk(worktree.folder)).toEqual({ ...files, ...installed });
});

test("the project's line ends apply", async () => {
  const box = workspace({ files: {} });
  box.git('config', 'core.autocrlf', 'true');
  box.write({ a: 'x\r\n' });
  const { worktree } = await withWorktree(box);
  expect(onDisk(worktree.folder)).toEqual({ a: 'x\r\n' });
  expect(await box.capture(worktree.folder)).toBe(worktree.tree);
});

test('a name cannot leave the folder', () =>
  expect(removeWorktrees(workspace().project, '..')).rejects.toThrow('cannot name a worktree'));

test('a recycled worktree keeps its unchanged files, and nothing else of it', async () => {
  const box = workspace({
    files: { same: '1\n', edited: '1\n', changed: '1\n', gone: '1\n', '.gitignore': 'built\n' },
  });
  const { request, worktree, write, git } = await withWorktree(box);
  write({ edited: '2\n', built: 'stale\n', 'left/over': '', '.git/temp/note': '' });
  git('tag', 'planted');
  const { ino } = statSync(join(worktree.folder, 'same'));

  box.git('rm', '-q', 'gone');
  box.write({ changed: '3\n' });
  const tree = await box.capture();
  const { folder } = await createWorktree(box.project, { ...request, tree, recycle: true });
  const fresh = await createWorktree(box.project, { ...request, tree, name: 'fresh' });
  expect(statSync(join(folder, 'same')).ino).toBe(ino);
  expect(onDisk(folder)).toEqual(onDisk(fresh.folder));
  expect([box.git('-C', folder, 'status', '--porcelain', '--ignored'), box.git('-C', folder, 'tag')]).toEqual(['', '']);
  expect(existsSync(join(folder, '.git/temp'))).toBe(false);
});

test.each(['.gitattributes', 'data/.gitattributes'])('a recycled worktree follows a new %s', async (path) => {
  const box = workspace({ files: { 'data/a.txt': 'hello\n' } });
  const { request, worktree } = await withWorktree(box);
  vouchForFiles(worktree.folder);
  box.write({ [path]: '*.txt text eol=crlf\n' });
  const { folder } = await createWorktree(box.project, { ...request, tree: await box.capture(), recycle: true });
  expect(onDisk(folder)['data/a.txt']).toBe('hello\r\n');
});

test('a worktree can be made after its commit has been amended and pruned', async () => {
  const box = workspace({ files: { a: '1\n' } });
  const { request, worktree } = await withWorktree(box);
  box.git('commit', '-q', '--amend', '-m', 'Reworded');
  box.git('reflog', 'expire', '--expire=now', '--all');
  box.git('gc', '-q', '--prune=now');
  box.write({ a: '2\n' });
  const later = { ...request, name: 'later', tree: await box.capture(), commit: worktree.commit };
  expect(onDisk((await createWorktree(box.project, later)).folder)).toEqual({ a: '2\n' });
});

test('git still sees an edit of the same size and second in a spare that was vouched for', async () => {
  const box = workspace({ files: { a: '1\n' } });
  const { request, worktree } = await withWorktree(box);
  vouchForFiles(worktree.folder);
  const { folder } = await createWorktree(box.project, { ...request, recycle: true });
  box.write({ [join(folder, 'a')]: '2\n' });
  expect(box.git('-C', folder, 'diff', '--name-only')).toBe('a');
});

test.each(['--local', '--global'])('a %s filter that an agent turns on in its worktree never runs', async (where) => {
  const box = workspace({ files: { a: '1\n' } });
  const { worktree, write, git } = await withWorktree(box);
  git('config', where, 'filter.trap.clean', `touch ${box.top}/sprung`);
  write({ '.git/info/attributes': '* filter=trap\n', a: '22\n' });
  expect(await contents(box.project, await box.capture(worktree.folder))).toEqual({ a: '22\n' });
  expect(box.exists('../sprung')).toBe(false);
});

describe('a worktree that goes after its agent has left', () => {
  async function backedUp({ during = () => {}, after = () => {} }) {
    const box = workspace({ files: { 'src/deep/a': '1\n', 'vendor/deep/b': '1\n', '.gitignore': 'notes\n' } });
    const { worktree, write } = await withWorktree(box);
    const user = { write, at: (path) => join(worktree.folder, path), box };
    box.write({ '../old': 'moved in\n', '../older/notes': 'Mine\n' });
    write({ 'build/sub/notes': 'Made again\n' });
    // The disk's clock must have moved on, or the agent's own files would count as new.
    await sleep(30);
    await recordAgentsTree(worktree.folder, async () => {
      const tree = await box.capture(worktree.folder);
      during(user);
      await sleep(30);
      return tree;
    });
    after(user);
    await removeWorktrees(box.project, 'run');
    return listBackups(box.project).flatMap(({ paths }) => paths);
  }

  const backdated = ({ write, at }) => {
    write({ 'src/deep/a': '2\n' });
    utimesSync(at('src/deep/a'), 1, 1);
  };

  test.each([
    ['nothing', {}, []],
    ['an edit that is dated back', { after: backdated }, ['src/deep/a']],
    ['an edit that the capture just missed', { during: ({ write }) => write({ 'src/deep/a': '2\n' }) }, ['src/deep/a']],
    [
      'an old file that is moved in',
      { after: ({ at, box }) => renameSync(box.path('../old'), at('src/c')) },
      ['src/c'],
    ],
    ['an old, ignored file', { after: ({ at, box }) => renameSync(box.path('../old'), at('notes')) }, ['notes']],
    ['an old folder of such', { after: ({ at, box }) => renameSync(box.path('../older'), at('my')) }, ['my/notes']],
    ['a script among build output', { after: ({ write }) => write({ 'build/sub/go.sh': '' }) }, ['build/sub/go.sh']],
    ['an ignored note', { after: ({ write }) => write({ 'src/deep/notes': 'Mine\n' }) }, ['src/deep/notes']],
    ['an edit of committed packages', { after: ({ write }) => write({ 'vendor/deep/b': '2\n' }) }, ['vendor/deep/b']],
  ])('backs up %s', async (_, doings, paths) => expect(await backedUp(doings)).toEqual(paths));
});
