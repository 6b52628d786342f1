import { expect, test } from 'vitest';
import { writeReadablePatch } from '../../scripts/lib/workspace/patches.ts';
import { workspace } from './support.ts';

test.each([
  ['text with CRLF, a BOM and no last line end', { a: '\uFEFFone\r\nzwölf' }],
  ['Latin-1', { a: Buffer.from('zwölf\n', 'latin1') }],
  ['a binary file', { a: Buffer.from([0, 1, 2, 255]) }],
  ['an empty file with an odd name', { 'new "ö" file': '' }],
])('a readable patch of %s and a rename gives the very tree', async (_, files) => {
  const box = workspace({ files: { a: 'one\n', old: 'moved\n' } });
  const before = await box.capture();
  box.git('mv', 'old', 'new');
  box.write(files);
  const after = await box.capture();
  await writeReadablePatch(box.project, before, after, box.path('../patch'));
  box.git('reset', '--hard', '-q');
  box.git('clean', '-fq');
  box.git('apply', box.path('../patch'));
  expect(await box.capture()).toBe(after);
});
