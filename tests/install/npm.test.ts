import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import glob from 'fast-glob';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { installRoot } from '../../scripts/lib/base/places.mjs';
import { sandbox } from '../support/sandbox.ts';
import { stranger, succeed, VERDICT } from './stranger.ts';

const pack = async (box, ...flags) =>
  (await box.exec('npm', ['pack', '--json', '--offline', ...flags], { cwd: installRoot })).json[0];

test.each([
  ['a tarball', async ({ box }) => join(box.top, (await pack(box, '--pack-destination', box.top)).filename)],
  ['a git URL', ({ url }) => `git+${url}`],
])('installed from %s, conclave holds a council', async (_, specOf) => {
  const user = await stranger();
  const prefix = join(user.box.top, 'my tools');
  await succeed(user.box, ['npm', 'install', '--global', '--prefix', prefix, await specOf(user)]);

  const output = await succeed(user.box, [join(prefix, 'bin/conclave'), ...user.council]);

  expect(output).toContain(VERDICT);
  expect(output).not.toContain('installing dependencies');
});

test('the package holds what runs and its manual, and nothing else', async () => {
  const paths = (await pack(sandbox(), '--dry-run')).files.map(({ path }) => path);
  const running = /^(agents|briefs|docs|hooks|registry|scripts|skills|\.claude-plugin)\//;

  expect(paths.filter((path) => !running.test(path) && path !== 'README.md').sort()).toEqual([
    'LICENSE',
    'gemini-extension.json',
    'package.json',
    'plugin.json',
  ]);
  expect(paths.filter((path) => /\.(test|bench)\.|\.(log|tgz|map|orig)$/.test(path))).toEqual([]);
});

test('the scripts import each runtime dependency', () => {
  const files = glob.sync('scripts/**/*.{ts,mjs}', { cwd: installRoot, absolute: true });
  const source = files.map((file) => readFileSync(file, 'utf8')).join('\n');
  const unused = Object.keys(manifest.dependencies).filter(
    (name) => !new RegExp(`(from |\\()'${name}['/]`).test(source),
  );

  // `npx tsx scripts/COMMAND.ts` needs it.
  expect(unused).toEqual(['tsx']);
});
