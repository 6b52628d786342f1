import { expect, test } from 'vitest';
import { asText } from '../../scripts/lib/base/files.ts';
import { findProject } from '../../scripts/lib/base/places.mjs';
import { parseFrontMatter } from '../../scripts/lib/base/yaml.ts';
import { sandbox } from '../support/sandbox.ts';

test.each([
  Buffer.from('\uFEFFcafé\r\n'),
  Buffer.from('\uFEFFcafé\r\n', 'utf16le'),
  Buffer.from('\uFEFFcafé\r', 'utf16le').swap16(),
  Buffer.from('café\n', 'latin1'),
])('a file reads the same however it was saved: %#', (bytes) => {
  expect(asText(bytes)).toBe('café\n');
});

test.each([
  ['6974927320803520962063 6166e9', 'it’s €5 – café'],
  ['84 4d61df 93 20 fc62 e4', '„Maß“ übä'],
  ['636166c3a9 20 e282ac 20 e282', 'café € \uFFFD'],
])('%s is %s', (hex, text) => expect(asText(Buffer.from(hex.replaceAll(' ', ''), 'hex'))).toBe(text));

test('front matter is never run, keeps its scalars, and fails the same way twice', () => {
  expect(() => parseFrontMatter('---js\n{ a: process.exit(1) }\n---\n', 'plan')).toThrow('is not YAML');
  expect(parseFrontMatter('---\na: 1e10\nb: 0123\n---\nBody', 'plan')).toEqual({
    data: { a: '1e10', b: '0123' },
    body: 'Body',
  });
  for (const _ of [1, 2]) expect(() => parseFrontMatter('---\na: [\n---\n', 'plan')).toThrow('not valid YAML');
});

test("a linked worktree and a subfolder share the main checkout's store", () => {
  const box = sandbox({ files: { 'src/a.txt': '' } });
  box.git('worktree', 'add', '-q', '../linked');
  const [main, linked] = [findProject(box.path('src')), findProject(box.path('../linked/src'))];
  expect(main.root).toBe(box.root);
  expect(linked).toEqual({ ...main, root: box.path('../linked') });
});
