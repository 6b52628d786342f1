import { chmodSync, mkdirSync, renameSync, rmSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { keepIgnoring } from '../../scripts/lib/workspace/ignored-files.ts';
import { isUntouched } from '../../scripts/lib/workspace/touched.ts';
import { workspace } from './support.ts';

async function isUntouchedAfter(change) {
  const files = { 'src/deep/a': '1\n', '.gitignore': 'built\n*.log\n', '.conclave/config.yaml': 'team: a\n' };
  const box = workspace({ files });
  box.write({ 'built/out': '', 'run.log': '', '.conclave/runs/1': '', '../outside': '' });
  mkdirSync(box.path('empty/deep'), { recursive: true });
  keepIgnoring(box.root, join(box.top, 'ignored.json'));
  const tree = await box.capture();
  await sleep(30);
  // As if the run began just late enough for the setup to lie before the allowance for coarse clocks.
  const began = Date.now() + 1985;
  change(box);
  return isUntouched(box.project, tree, began);
}

function editKeepingDate(box) {
  const { atime, mtime } = statSync(box.path('src/deep/a'));
  box.write({ 'src/deep/a': '2\n' });
  utimesSync(box.path('src/deep/a'), atime, mtime);
}

test.each([
  ['an edit of the same size and date', editKeepingDate],
  ['a removal', (box) => rmSync(box.path('src/deep/a'))],
  ['a new mode', (box) => chmodSync(box.path('src/deep/a'), 0o755)],
  ['a file in an empty folder', (box) => box.write({ 'empty/deep/new': '' })],
  ['an old file that is moved in', (box) => renameSync(box.path('../outside'), box.path('src/outside'))],
  ['a link', (box) => symlinkSync('deep', box.path('src/link'))],
  ['an ignored file that is staged', (box) => box.git('add', '--force', 'run.log')],
  ['an edit to our tracked config', (box) => box.write({ '.conclave/config.yaml': 'team: b\n' })],
])('%s is noticed', async (_, change) => expect(await isUntouchedAfter(change)).toBe(false));

test('what no tree holds does not count', async () => {
  const write = (box) => box.write({ 'built/more': '', 'run.log': 'more', '.conclave/runs/2': '' });
  expect(await isUntouchedAfter(write)).toBe(true);
});
