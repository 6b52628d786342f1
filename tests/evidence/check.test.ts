import { symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { findProject } from '../../scripts/lib/base/places.mjs';
import { checkCitations } from '../../scripts/lib/evidence/check.ts';
import { citationSchema } from '../../scripts/lib/evidence/citation.ts';
import { captureTree } from '../../scripts/lib/workspace/trees.ts';
import { sandbox } from '../support/sandbox.ts';

const quote = 'const writers = 1;';

test.each([
  ['a.ts', { path: 'a.ts' }],
  ['`a.ts:12`', { path: 'a.ts', line: 12 }],
  ['[a.ts](src/a.ts:12)', { path: 'src/a.ts', line: 12 }],
  ['a.ts:12:5', { path: 'a.ts', line: 12 }],
  ['a.ts#L12-L20', { path: 'a.ts', line: 12, end_line: 20 }],
  ['a.ts (lines 12–20)', { path: 'a.ts', line: 12, end_line: 20 }],
  ['a.ts:12 - opens the store', { path: 'a.ts', line: 12 }],
  ['a.ts:12: `open()`', { path: 'a.ts', line: 12, quote: 'open()' }],
  ['C:\\app\\a.ts:12', { path: 'C:\\app\\a.ts', line: 12 }],
  ['https://example.com:8080', { path: 'https://example.com:8080' }],
  [
    { path: 'a.ts', line: '12-20', quote: null },
    { path: 'a.ts', line: 12, end_line: 20 },
  ],
  [
    { file: 'a.ts', lines: [3, 4], quote: ['a', 'b'] },
    { path: 'a.ts', line: 3, end_line: 4, quote: 'a\nb' },
  ],
  [{ path: 'a.ts', line: 'top' }, { path: 'a.ts' }],
])('reads the citation %j', (written, citation) => expect(citationSchema.parse(written)).toEqual(citation));

test('a brief can show the shape of a citation', () => {
  expect(z.toJSONSchema(citationSchema)).toMatchObject({
    required: ['path'],
    properties: { line: { type: 'integer' } },
  });
});

test('citations are opened in the tree, and in dependencies, and nowhere else', async () => {
  const box = sandbox({
    files: {
      '.gitignore': 'node_modules\nvendor\n.env\n',
      'src/db.ts': `\uFEFF// Store\r\n${quote}\r\n`,
      'src/[id] é.ts': quote,
      '.env': quote,
      '../outside.ts': quote,
      'node_modules/lib/index.js': quote,
      'vendor/lib.php': quote,
    },
  });
  symlinkSync('src/db.ts', box.path('alias.ts'));
  symlinkSync('../outside.ts', box.path('escape.ts'));
  symlinkSync(box.top, box.path('node_modules/out'));
  symlinkSync('../.env', box.path('node_modules/secret'));
  const project = findProject(box.root);
  const snapshot = { tree: await captureTree(project), folder: join(box.top, 'snapshot'), dependencies: ['vendor'] };
  box.write({ 'src/db.ts': 'Changed since.', 'src/later.ts': quote });

  const expected = {
    './src/db.ts': 'verified src/db.ts',
    'src\\db.ts': 'verified src/db.ts',
    'b/src/db.ts': 'verified src/db.ts',
    'DB.ts': 'verified src/db.ts',
    'alias.ts': 'verified src/db.ts',
    'src/[id] é.ts': 'verified src/[id] é.ts',
    [box.path('src/db.ts')]: 'verified src/db.ts',
    [`file://${snapshot.folder}/src/db.ts`]: 'verified src/db.ts',
    [`${snapshot.folder}/node_modules/lib/index.js`]: 'verified node_modules/lib/index.js',
    'vendor/lib.php': 'verified vendor/lib.php',
    'src/later.ts': 'not_found src/later.ts',
    'lib/db.ts': 'not_found lib/db.ts',
    '.env': 'not_found .env',
    '../outside.ts': 'not_found ../outside.ts',
    [box.path('../outside.ts')]: `not_found ${box.path('../outside.ts')}`,
    'escape.ts': 'not_found escape.ts',
    'node_modules/out/outside.ts': 'not_found node_modules/out/outside.ts',
    'node_modules/secret': 'not_found node_modules/secret',
    'src/': 'unchecked src',
    'src/**/*.ts': 'unchecked src/**/*.ts',
    'git log -- src': 'unchecked git log -- src',
    'HEAD~2:src/db.ts': 'unchecked HEAD~2:src/db.ts',
    'https://example.com/db.ts': 'unchecked https://example.com/db.ts',
  };
  const paths = Object.keys(expected);
  const checked = await checkCitations(
    project,
    snapshot,
    paths.map((path) => ({ path, quote })),
  );
  expect(Object.fromEntries(checked.map(({ status, path }, at) => [paths[at], `${status} ${path}`]))).toEqual(expected);
  expect(checked[0]).toMatchObject({ line: 2, excerpt: { firstLine: 1, text: `// Store\n${quote}` } });

  const [absent] = await checkCitations(project, snapshot, [{ path: 'Dockerfile', quote: 'This file does not exist' }]);
  expect(absent.status).toBe('unchecked');
});

test('an empty list needs no repository', async () => {
  expect(await checkCitations({ root: '/nowhere' }, { tree: 'none' }, [])).toEqual([]);
});

test("a path may begin with the name of the project's folder", async () => {
  const box = sandbox({ files: { 'src/db.ts': quote } });
  const project = findProject(box.root);
  const snapshot = { tree: await captureTree(project, box.root) };
  const checked = await checkCitations(project, snapshot, [{ path: `${basename(box.root)}/src/db.ts`, quote }]);
  expect(checked).toMatchObject([{ path: 'src/db.ts', status: 'verified' }]);
});
