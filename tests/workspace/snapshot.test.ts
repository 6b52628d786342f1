import { existsSync, lstatSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cacheFolder, installRoot } from '../../scripts/lib/base/places.mjs';
import {
  ensureSnapshot,
  listSnapshotFolders,
  releaseSnapshots,
  removeSnapshotFolder,
  takeSnapshot,
} from '../../scripts/lib/workspace/snapshot.ts';
import { escapingLinks } from '../../scripts/lib/workspace/symlinks.ts';
import { onDisk, workspace } from './support.ts';

test('runs share a folder while the tree is the same, and a leased folder never changes', async () => {
  const box = workspace({ files: { a: '1' } });
  const [first, second] = await Promise.all(['one', 'two'].map((run) => takeSnapshot(box.project, run)));
  expect(second).toEqual(first);
  await releaseSnapshots(box.project, 'one');
  box.write({ a: '2' });
  const third = await takeSnapshot(box.project, 'three');
  expect([onDisk(first.folder), onDisk(third.folder)]).toEqual([{ a: '1' }, { a: '2' }]);
  expect(listSnapshotFolders(box.project)).toEqual([
    { folder: third.folder, holders: ['three'] },
    { folder: first.folder, holders: ['two'] },
  ]);
});

test('a free folder gets only the changed files, and loses what a seat left', async () => {
  const files = { same: '1', changed: '1', vandalised: '1', 'src/deleted': '1', '.gitignore': '*.log\n' };
  const box = workspace({ files });
  const { folder } = await takeSnapshot(box.project, 'one');
  const written = statSync(join(folder, 'same')).mtimeMs;
  for (const path of ['vandalised', 'stray.log', 'new/stray', '.git/hooks/pre-commit'])
    box.write({ [join(folder, path)]: '9' });
  box.git('-C', folder, 'add', 'vandalised');
  rmSync(join(folder, 'src'), { recursive: true });
  symlinkSync(box.path('src'), join(folder, 'src'));
  await releaseSnapshots(box.project, 'one');

  box.write({ changed: '2' });
  expect((await takeSnapshot(box.project, 'two')).folder).toBe(folder);
  expect(onDisk(folder)).toEqual({ ...files, changed: '2' });
  expect(existsSync(join(folder, '.git/hooks'))).toBe(false);
  expect(statSync(join(folder, 'same')).mtimeMs).toBe(written);
});

test('a free folder follows additions, deletions, and files that become folders or symlinks', async () => {
  const box = workspace({ files: { same: '1', 'old/a': '1', '[b]': '1', c: '1' } });
  const steps = [
    () => box.write({ '[b]': '2', 'new/a': '2' }),
    () => rmSync(box.path('old'), { recursive: true }),
    () => rmSync(box.path('c')) ?? box.write({ 'c/d': '3' }),
    () => rmSync(box.path('c'), { recursive: true }) ?? symlinkSync('../home', box.path('c')),
  ];
  const { folder } = await takeSnapshot(box.project, 'run');
  const written = statSync(join(folder, 'same')).mtimeMs;
  for (const step of steps) {
    await releaseSnapshots(box.project, 'run');
    step();
    await takeSnapshot(box.project, 'run');
    expect(onDisk(folder)).toEqual(onDisk(box.root));
  }
  expect([existsSync(join(folder, 'old')), lstatSync(join(folder, 'c')).isFile()]).toEqual([false, true]);
  expect(statSync(join(folder, 'same')).mtimeMs).toBe(written);
});

test('a wiped cache is rebuilt at the same path, which no other run takes meanwhile', async () => {
  const box = workspace({ files: { a: '1' } });
  const snapshot = await takeSnapshot(box.project, 'one');
  rmSync(join(cacheFolder(), 'snapshots'), { recursive: true });
  box.write({ a: '2' });
  box.commit();
  await takeSnapshot(box.project, 'two');
  await ensureSnapshot(box.project, snapshot, 'one');
  expect(onDisk(snapshot.folder)).toEqual({ a: '1' });
  expect(box.git('-C', snapshot.folder, 'rev-parse', 'HEAD')).toBe(snapshot.commit);
});

test('a process that is killed at any write to a folder holds nobody up, and leaves no mixture of two trees', async () => {
  const box = workspace({ files: { same: '1', changed: '1' } });
  const script = `
    import fs from 'node:fs';
    import { syncBuiltinESMExports } from 'node:module';
    let writesLeft = Number(process.argv[1]);
    for (const name of ['renameSync', 'copyFileSync']) {
      const write = fs[name];
      fs[name] = (from, to) => {
        if (to.includes('/snapshots/') && writesLeft-- === 0) process.kill(process.pid, 'SIGKILL');
        write(from, to);
      };
    }
    syncBuiltinESMExports();
    const { takeSnapshot } = await import(${JSON.stringify(join(installRoot, 'scripts/lib/workspace/snapshot.ts'))});
    await takeSnapshot(${JSON.stringify(box.project)}, 'run');`;
  await takeSnapshot(box.project, 'run');
  let kills = 0;
  for (; ; kills++) {
    await releaseSnapshots(box.project, 'run');
    box.write({ changed: '2' });
    const args = ['--import=tsx', '--input-type=module', '-e', script, String(kills)];
    const { signal, stderr } = await box.exec(process.execPath, args, { cwd: installRoot });
    expect(stderr).toBe('');
    if (!signal) break;
    // Back to the old tree, which a note that outlived the kill would say that the folder still shows.
    await releaseSnapshots(box.project, 'run');
    box.write({ changed: '1' });
    expect(onDisk((await takeSnapshot(box.project, 'run')).folder)).toEqual({ same: '1', changed: '1' });
  }
  expect(kills).toBeGreaterThan(5);
});

test('only a free folder can be removed', async () => {
  const { project } = workspace();
  const { folder } = await takeSnapshot(project, 'one');
  expect(await removeSnapshotFolder(project, folder)).toBe(false);
  await releaseSnapshots(project, 'one');
  expect(await removeSnapshotFolder(project, folder)).toBe(true);
  expect([existsSync(folder), listSnapshotFolders(project)]).toEqual([false, []]);
});

test('installed dependencies are found beside each manifest', async () => {
  const box = workspace({
    files: { '.gitignore': 'node_modules\n.venv\n', 'web/package.json': '{}', 'vendor/a.go': '' },
  });
  box.write({ 'web/node_modules/x/index.js': '', '.venv/pyvenv.cfg': '' });
  expect((await takeSnapshot(box.project, 'one')).dependencies).toEqual(['.venv', 'web/node_modules'].map(box.path));
});

test('a symlink that leads outside becomes text', async () => {
  const box = workspace();
  symlinkSync('README.md', box.path('inside'));
  symlinkSync(join(box.home, '.gitconfig'), box.path('outside'));
  const { folder } = await takeSnapshot(box.project, 'one');
  expect(lstatSync(join(folder, 'inside')).isSymbolicLink()).toBe(true);
  expect(readFileSync(join(folder, 'outside'), 'utf8')).toBe(join(box.home, '.gitconfig'));
});

test.each([
  [{ 'a/b': '../c', d: './a//b', e: 'missing' }, []],
  [{ 'a/b': '../../c', d: '/etc', e: 'C:/Users', f: '..\\x' }, ['a/b', 'd', 'e', 'f']],
  [{ self: '.', up: 'self/..', cased: 'SELF/..' }, ['up', 'cased']],
  [{ a: 'b', b: 'a' }, ['a', 'b']],
])('of the links %j, %j escape', (links, escaping) => {
  expect(escapingLinks(new Map(Object.entries(links)))).toEqual(escaping);
});
