import { chmodSync, readFileSync, rmSync, statSync, symlinkSync, truncateSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { mergeIntoWorkingTree, restorePaths } from '../../scripts/lib/workspace/merge.ts';
import { createWorktree } from '../../scripts/lib/workspace/worktrees.ts';
import { lacks } from '../support/needs.ts';
import { addSubmodule, contents, fingerprint, onDisk, workspace } from './support.ts';

const usersFiles = (box) =>
  Object.fromEntries(Object.entries(onDisk(box.root)).filter(([path]) => !path.startsWith('.conclave/')));

const LINES = 'one\ntwo\nthree\nfour\nfive\n';

/** Null deletes, and a function is given the path. */
function edit(box, edits, folder = box.root) {
  for (const [path, change] of Object.entries(edits)) {
    if (change === null) rmSync(join(folder, path), { recursive: true });
    else if (typeof change === 'function') change(join(folder, path));
    else box.write({ [join(folder, path)]: change });
  }
}

/** Makes a fix in a worktree, and returns the function that merges it. */
async function fix(box, edits) {
  const base = await box.capture();
  const { folder } = await createWorktree(box.project, { holder: 'run', name: 'fix', tree: base });
  edit(box, edits, folder);
  const changed = await box.capture(folder);
  return () => mergeIntoWorkingTree(box.project, { base, changed }, 'run');
}

const link = (target) => (path) => symlinkSync(target, path);

describe('a merge', () => {
  test('joins both sides, leaves the repository alone, and can be repeated', async () => {
    const box = workspace({ files: { both: LINES, 'old/gone': '', 'run.sh': '', file: '', 'folder/a': '' } });
    const merge = await fix(box, {
      both: LINES.replace('one', 'ONE'),
      old: null,
      'run.sh': (path) => chmodSync(path, 0o755),
      file: null,
      'file/a': 'now a folder',
      'folder/': null,
      folder: link('file'),
    });
    edit(box, { both: LINES.replace('five', 'FIVE'), 'run.sh': 'mine', draft: 'mine' });
    box.git('add', 'both');
    const repository = fingerprint(box.path('.git'));

    const result = await merge();
    const paths = ['both', 'file', 'file/a', 'folder', 'folder/a', 'old/gone', 'run.sh'];
    expect(result).toEqual({ merged: true, paths, skipped: [], backup: expect.any(Object) });
    expect(await merge()).toEqual(result);
    const both = 'ONE\ntwo\nthree\nfour\nFIVE\n';
    expect(usersFiles(box)).toEqual({
      both,
      'run.sh': 'mine',
      draft: 'mine',
      'file/a': 'now a folder',
      folder: 'file',
    });
    expect([statSync(box.path('run.sh')).mode & 0o777, box.exists('old')]).toEqual([0o755, false]);
    expect(fingerprint(box.path('.git'))).toEqual(repository);
  });

  test.each([
    ['the same line', { a: 'fix' }, { a: 'mine' }, 'a'],
    ['a binary file', { a: `\0${LINES}` }, { a: `${LINES}\0` }, 'a'],
    ['an edit and a deletion', { a: null }, { a: 'mine' }, 'a'],
    ['a deletion and an edit', { a: 'fix' }, { a: null }, 'a'],
    ['two new files', { b: 'fix' }, { b: 'mine' }, 'b'],
    ['an ignored file', { '.gitignore': '', secret: 'fix' }, { secret: 'mine' }, 'secret'],
    ['an ignored file in a folder', { 'dir/': null, dir: 'fix' }, { 'dir/secret': 'mine' }, 'dir'],
    ['a file where a folder goes', { 'b/c': 'fix' }, { b: 'mine' }, 'b/c'],
    ['a symlink where a folder goes', { 'b/c': 'fix' }, { b: link('../home') }, 'b/c'],
  ])('changes nothing on a conflict: %s', async (_, theirs, ours, conflict) => {
    const box = workspace({ files: { a: LINES, 'dir/x': '', '.gitignore': 'secret\n' } });
    const merge = await fix(box, { harmless: 'new', ...theirs });
    edit(box, ours);
    const before = fingerprint(box.root);
    expect(await merge()).toEqual({ merged: false, conflicts: [conflict] });
    expect(fingerprint(box.root)).toEqual(before);
  });

  test('keeps the line ends and permissions that each file has', async () => {
    const box = workspace({ files: {} });
    box.git('config', 'core.autocrlf', 'true');
    box.write({ dos: 'a\r\n', unix: 'a\n' }, 0o600);
    box.commit();
    await (await fix(box, { dos: 'b\n', unix: 'b\r\n', added: 'c\n' }))();
    expect(usersFiles(box)).toEqual({ dos: 'b\r\n', unix: 'b\n', added: 'c\r\n' });
    expect(statSync(box.path('dos')).mode & 0o777).toBe(0o600);
  });

  test('keeps a working-tree encoding', async () => {
    const utf16 = (text) => Buffer.from(text, 'utf16le');
    const box = workspace({ files: { '.gitattributes': 'a working-tree-encoding=UTF-16LE\n', a: utf16('1\n') } });
    await (await fix(box, { a: utf16('2\n') }))();
    expect(readFileSync(box.path('a'))).toEqual(utf16('2\n'));
  });

  test('reaches into a submodule', async () => {
    const box = workspace();
    addSubmodule(box, 'sub', { a: '1' });
    await (await fix(box, { 'sub/a': '2' }))();
    expect(box.git('-C', 'sub', 'status', '--porcelain')).toBe('M a');
  });

  test('works outside git', async () => {
    const box = workspace({ git: false, files: { a: '1' } });
    await (await fix(box, { a: '2' }))();
    expect(usersFiles(box)).toEqual({ a: '2' });
  });
});

describe('restoring', () => {
  test('puts back the named paths only', async () => {
    const box = workspace({ files: { a: '1', b: '1', c: '1' } });
    const tree = await box.capture();
    edit(box, { a: '2', b: null, c: '2', 'new/d': '2' });
    await restorePaths(box.project, tree, ['a', 'b', 'new/d', 'never'], 'run');
    expect(usersFiles(box)).toEqual({ a: '1', b: '1', c: '2' });
  });

  test.each([
    ['edited', { '.gitignore': '' }],
    ['overruled', { 'app/.gitignore': '!.env\n' }],
  ])('spares an ignored file that shows because the rules were %s', async (_, edits) => {
    const files = { '.gitignore': '.env\n', 'app/.env': 'KEY=1' };
    const box = workspace({ files });
    const tree = await box.capture();
    edit(box, edits);
    await restorePaths(box.project, tree, [...Object.keys(edits), 'app/.env'], 'run');
    expect(usersFiles(box)).toEqual(files);
  });

  test('spares an ignored file that was staged by force', async () => {
    const box = workspace({ files: { '.gitignore': '.env\n', '.env': 'KEY=1' } });
    const tree = await box.capture();
    box.git('add', '-f', '.env');
    await restorePaths(box.project, tree, ['.env'], 'run');
    expect(box.read('.env')).toBe('KEY=1');
  });

  test.skipIf(lacks('git-lfs'))('never leaves an LFS pointer in place of a file', async () => {
    const box = workspace({ programs: ['git-lfs'] });
    box.git('lfs', 'install');
    box.git('lfs', 'track', '*.bin');
    box.write({ 'small.bin': 'small\0', 'large.bin': '' });
    truncateSync(box.path('large.bin'), 33 * 2 ** 20);
    utimesSync(box.path('large.bin'), 1e9, 1e9);
    box.commit();
    const tree = await box.capture();
    expect((await contents(box.project, tree))['large.bin']).toContain('oid sha256:');
    edit(box, { 'small.bin': 'spoilt', 'large.bin': 'spoilt' });
    await restorePaths(box.project, tree, ['small.bin', 'large.bin'], 'run');
    expect([box.read('small.bin'), statSync(box.path('large.bin')).size]).toEqual(['small\0', 33 * 2 ** 20]);
  });
});
