import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { backUp, listBackups } from '../../scripts/lib/workspace/backup.ts';
import { mergeIntoWorkingTree, restorePaths } from '../../scripts/lib/workspace/merge.ts';
import { writeFiles } from '../../scripts/lib/workspace/trees.ts';
import { workspace } from './support.ts';

test.each([true, false])('the printed command undoes a revert, from any folder (git: %s)', async (git) => {
  const box = workspace({ git, name: "it's mine", files: { 'a.txt': 'a\n', 'gone.txt': 'g\n', 'src/b.txt': 'b\n' } });
  const base = await box.capture();
  box.write({ 'a.txt': 'spaces  \r\n', 'new/é.bin': Buffer.from([0, 255, 1]) });
  box.write({ 'run.sh': 'true' }, 0o755);
  rmSync(box.path('gone.txt'));
  const edited = await box.capture();

  const backup = await restorePaths(box.project, base, ['.'], 'run/revert');
  expect(await box.capture()).toBe(base);
  expect(readFileSync(join(backup.folder, 'files/a.txt.orig'), 'utf8')).toBe('spaces  \r\n');
  expect(await restorePaths(box.project, base, ['.'], 'run/revert')).toEqual(backup);

  expect(await box.exec('sh', ['-c', backup.restore], { cwd: box.path('src') })).toMatchObject({ code: 0 });
  expect(await box.capture()).toBe(edited);
});

test('a merge backs up uncommitted work, and not what the last commit holds', async () => {
  const box = workspace({ files: { 'a.txt': 'a\n', 'b.txt': 'b\n' } });
  box.write({ 'b.txt': 'mine\n' });
  const base = await box.capture();
  const merge = async (files) =>
    mergeIntoWorkingTree(box.project, { base, changed: await writeFiles(box.project, base, files) }, 'run');

  expect(await merge({ 'a.txt': 'fixed\n', 'c.txt': 'new\n' })).toMatchObject({ merged: true, backup: null });
  const { backup } = await merge({ 'b.txt': 'fixed\n' });
  expect(readFileSync(join(backup.folder, 'files/b.txt.orig'), 'utf8')).toBe('mine\n');
});

test('a backup is never written over by another of its name', async () => {
  const box = workspace();
  const after = await box.capture();
  for (const text of ['one', 'two', 'one']) {
    await backUp(box.project, { name: 'step', before: await writeFiles(box.project, after, { note: text }), after });
  }
  const saved = listBackups(box.project).map(({ folder }) => readFileSync(join(folder, 'files/note.orig'), 'utf8'));
  expect(saved).toEqual(['one', 'two']);
});
