import { existsSync, mkdirSync, readdirSync, readFileSync, readlinkSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findProject } from '../../scripts/lib/base/places.mjs';
import { carryDependencies } from '../../scripts/lib/proof/dependencies/carry.ts';
import { BUGGY, buggyProject, check, FIXED, fixedProject, REPRO } from './project.ts';

const IGNORE = { '.gitignore': 'node_modules/\ndist/\nlib/\n.env\n*.db\n' };
const PACKAGE = 'node_modules/pad/index.js';

async function carried(box, options) {
  const folder = join(box.top, 'worktree');
  mkdirSync(join(folder, '.git/info'), { recursive: true });
  const result = await carryDependencies(findProject(box.root), folder, options);
  return { ...result, path: (path) => join(folder, path) };
}

test.each([
  ['relative', () => '../packages/math'],
  ['absolute', (box) => box.path('packages/math')],
])("a workspace package behind a %s link is the worktree's own", async (_, target) => {
  const box = buggyProject({
    ...IGNORE,
    'packages/math/index.js': BUGGY,
    'tests/add.js': `require('pad');${check('math')}`,
  });
  box.write({ [PACKAGE]: '', 'packages/math/index.js': FIXED });
  symlinkSync(target(box), box.path('node_modules/math'));
  expect((await box.prove()).verdict).toBe('proven');
});

test("npm ci in a worktree leaves the user's packages alone", async () => {
  const lock = JSON.stringify({ lockfileVersion: 3, packages: { '': {} } });
  const box = fixedProject({ ...IGNORE, 'package.json': '{}', 'package-lock.json': lock });
  box.write({ [PACKAGE]: 'mine' });
  expect((await box.prove(REPRO, ['--setup', 'npm ci --offline --no-audit'])).verdict).toBe('proven');
  expect(box.read(PACKAGE)).toBe('mine');
});

/** `node_modules/` in .gitignore does not match a link, so these are in the tree and every worktree gets them. */
function withLinkedDependencies() {
  const box = fixedProject({ '.gitignore': 'node_modules/\n.venv/\n' });
  const shared = (path) => join(box.top, 'shared', path);
  const files = {
    [shared(PACKAGE)]: 'mine',
    [shared('node_modules/.bin/pad')]: `node ${shared(PACKAGE)}`,
    [shared('.venv/pyvenv.cfg')]: '',
    [shared('.venv/bin/pip')]: `#!${shared('.venv/bin/python')}`,
  };
  box.write(files);
  for (const name of ['node_modules', '.venv']) symlinkSync(shared(name), box.path(name));
  const changed = () => Object.keys(files).filter((path) => !existsSync(path) || box.read(path) !== files[path]);
  return { box, changed };
}

test('packages behind a link that git does not ignore are carried, and never written to', async () => {
  const { box, changed } = withLinkedDependencies();
  expect((await box.prove(`rm -f ${PACKAGE}; echo >> .gitignore; ${REPRO}`, ['--expect', 'wrong sum'])).verdict).toBe(
    'proven',
  );
  expect(changed()).toEqual([]);
});

test('a worktree whose changes are kept keeps such a link too', async () => {
  const { box, changed } = withLinkedDependencies();
  const folder = join(box.top, 'worktree');
  mkdirSync(join(folder, '.git/info'), { recursive: true });
  for (const name of ['node_modules', '.venv']) symlinkSync(readlinkSync(box.path(name)), join(folder, name));
  await carryDependencies(findProject(box.root), folder, { copy: true });
  expect(changed()).toEqual([]);
  expect(readlinkSync(join(folder, '.venv'))).toBe(readlinkSync(box.path('.venv')));
});

test("packages are hard-linked, loose files copied and tools' caches left out", async () => {
  const box = buggyProject(IGNORE);
  const [stored, loose] = ['node_modules/.pnpm/ms@2/node_modules/ms/index.js', 'node_modules/.modules.yaml'];
  box.write({
    [stored]: 'ms',
    [loose]: '',
    'node_modules/.vite/results.json': '',
    'node_modules/.bin/ms': `${box.root}/x`,
  });
  box.write({ 'only/node_modules/pad/index.js': '' });
  symlinkSync('.pnpm/ms@2/node_modules/ms', box.path('node_modules/ms'));
  const { path } = await carried(box);
  expect([stored, loose].map((file) => statSync(path(file)).nlink)).toEqual([2, 1]);
  expect(readdirSync(path('node_modules')).sort()).toEqual(['.bin', '.modules.yaml', '.pnpm', 'ms']);
  expect(readFileSync(path('node_modules/ms/index.js'), 'utf8')).toBe('ms');
  expect(readFileSync(path('node_modules/.bin/ms'), 'utf8')).toBe(path('x'));
  expect(existsSync(path('only/node_modules/pad/index.js'))).toBe(true);
});

test.each([[['--copy']], [['--setup', 'true']]])(
  'with %j a write inside a package stays in the worktree',
  async (flags) => {
    const box = fixedProject(IGNORE);
    box.write({ [PACKAGE]: 'mine' });
    await box.prove(`echo patched > ${PACKAGE}`, flags);
    expect(box.read(PACKAGE)).toBe('mine');
  },
);

test('packages that git does not ignore reach the base too', async () => {
  const box = buggyProject();
  box.write({ [PACKAGE]: '' });
  expect((await box.prove(`node -e "require('pad')"`)).verdict).toBe('not_reproduced');
});

test('ignored build output stays behind, and each side builds its own', async () => {
  const box = fixedProject({ ...IGNORE, 'tests/add.js': check('../dist/math.js') });
  box.write({ 'dist/math.js': '// mine' });
  expect(await box.prove()).toMatchObject({ verdict: 'inconclusive', next: expect.stringContaining('--setup') });
  expect((await box.prove(REPRO, ['--setup', 'mkdir dist && cp src/* dist'])).verdict).toBe('proven');
  expect(box.read('dist/math.js')).toBe('// mine');
});

test('ignored settings and data are copied, with their paths moved', async () => {
  const box = buggyProject(IGNORE);
  box.write({ '.env': `DB=${box.root}/data/dev.db`, 'data/dev.db': 'rows', 'lib/math.js': '' });
  const { path, leftOut } = await carried(box);
  expect(readFileSync(path('.env'), 'utf8')).toBe(`DB=${path('data/dev.db')}`);
  expect([statSync(path('data/dev.db')).nlink, leftOut]).toEqual([1, ['lib']]);
});

test('outside git, packages and settings are carried too', async () => {
  const box = buggyProject({ [PACKAGE]: '', '.env': '' }, { git: false });
  const { path } = await carried(box);
  expect([PACKAGE, '.env', 'src'].map((file) => existsSync(path(file)))).toEqual([true, true, false]);
});

test("a fix that changes a dependency's version needs an install on each side", async () => {
  const versions = { 'store/1.js': BUGGY, 'store/2.js': FIXED };
  const box = buggyProject({ ...IGNORE, ...versions, 'yarn.lock': '1', 'tests/add.js': check('math') });
  box.write({ 'yarn.lock': '2', 'node_modules/math/index.js': FIXED });
  expect(await box.prove()).toMatchObject({ verdict: 'inconclusive', reason: expect.stringContaining('yarn.lock') });
  const install = 'cp store/$(cat yarn.lock).js node_modules/math/index.js';
  expect((await box.prove(REPRO, ['--setup', install])).verdict).toBe('proven');
  expect(box.read('node_modules/math/index.js')).toBe(FIXED);
});
