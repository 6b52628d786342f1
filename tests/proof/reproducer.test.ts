import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { BUGGY, buggyProject, check, FIXED, fixedProject, IDLE, REPRO } from './project.ts';

const scripts = (entries) => ({ 'package.json': JSON.stringify({ scripts: entries }) });

test('new tests, files that the command names and test files by name are laid over the base', async () => {
  const box = fixedProject();
  box.write({
    'bug.js': "require('./helpers/sum.js');",
    'helpers/sum.js': "require('../tests/new.js');",
    'tests/new.js': check(),
  });
  expect((await box.prove('node bug.js')).reason).toContain('lack of the module `./helpers/sum.js`');
  expect(await box.prove('node bug.js', ['--test-file', 'helpers'])).toMatchObject({
    verdict: 'proven',
    laid_over: ['bug.js', 'helpers/sum.js', 'tests/new.js'],
  });
});

test('a test that needs what only the fix adds is inconclusive, unless that error is expected', async () => {
  const box = buggyProject();
  box.write({
    'src/math.js': `${BUGGY}exports.triple = (a) => a * 3;\n`,
    'tests/new.test.js': "require('node:test')('triples', () => require('../src/math.js').triple(1));",
  });
  const repro = 'node --test tests/new.test.js';
  expect(await box.prove(repro)).toMatchObject({
    verdict: 'inconclusive',
    reason: expect.stringContaining('`triple`'),
  });
  expect((await box.prove(repro, ['--expect', 'triple is not a function'])).verdict).toBe('proven');
});

test('a changed fixture alone proves nothing', async () => {
  const box = buggyProject({ 'tests/fixtures/sum.txt': '5' });
  box.write({ 'tests/fixtures/sum.txt': '-1' });
  const repro = `test "$(node -p "require('./src/math.js').add(2, 3)")" = "$(cat tests/fixtures/sum.txt)"`;
  expect((await box.prove(repro)).verdict).toBe('not_reproduced');
});

test('a deleted or weakened test proves nothing', async () => {
  const box = buggyProject({ 'tests/other.js': '' });
  box.write({ 'src/math.js': IDLE, 'tests/add.js': '' });
  expect((await box.prove()).verdict).toBe('not_reproduced');
  rmSync(box.path('tests/add.js'));
  expect((await box.prove('for file in tests/*; do node $file || exit 1; done')).verdict).toBe('not_reproduced');
});

test('a check script that the command runs is a test, whether it is gutted or sharpened', async () => {
  const gutted = buggyProject({ 'check.js': check('./src/math.js') });
  gutted.write({ 'check.js': '' });
  expect((await gutted.prove('node check.js')).verdict).toBe('not_reproduced');
  const sharpened = fixedProject({ 'check.js': '' });
  sharpened.write({ 'check.js': check('./src/math.js') });
  expect((await sharpened.prove('node check.js')).verdict).toBe('proven');
});

test('a file of expected output is a fixture wherever it lies', async () => {
  const box = buggyProject({ 'expected.txt': '5\n' });
  box.write({ 'expected.txt': '-1\n' });
  const repro = `test "$(node -p "String(require('./src/math.js').add(2, 3))")" = "$(cat expected.txt)"`;
  expect((await box.prove(repro)).verdict).toBe('not_reproduced');
});

test('a word of the command does not name a new data file of that stem', async () => {
  const box = buggyProject({ 'tests/load.js': "require('node:fs').readFileSync(process.argv[2] + '.json');" });
  box.write({ 'french.json': '{}' });
  expect((await box.prove('node tests/load.js french')).verdict).toBe('proven');
});

test('a reproducer in an ignored scratch folder runs on both sides', async () => {
  const box = fixedProject({ '.gitignore': 'tmp/\n' });
  box.write({ 'tmp/bug.js': check() });
  expect((await box.prove('node tmp/bug.js')).verdict).toBe('proven');
});

test.each(['if then (', 'npm test'])('%s cannot start, with no shell syntax or no package.json', async (repro) => {
  expect(await fixedProject().prove(repro)).toMatchObject({ verdict: 'inconclusive', code: 3 });
});

test('a disarmed package script is noticed, and so is one that only the fix has', async () => {
  const box = buggyProject(scripts({ test: 'npm run unit', unit: REPRO }));
  box.write({ ...scripts({ test: 'npm run unit', unit: 'true', fresh: 'true' }), 'src/math.js': IDLE });
  expect(await box.prove('npm test')).toMatchObject({
    verdict: 'inconclusive',
    reason: expect.stringContaining('`unit`'),
  });
  expect((await box.prove('npm run fresh')).reason).toContain('lack of the script `fresh`');
});

test('a package script that gains the reproducer runs it on both sides', async () => {
  const box = fixedProject(scripts({ test: 'true' }));
  box.write({ ...scripts({ test: 'node bug.js' }), 'bug.js': check('./src/math.js') });
  expect(await box.prove('npm test')).toMatchObject({ verdict: 'proven', laid_over: ['bug.js', 'package.json'] });
});

test('existing source is never laid over the base, even if the command names it', async () => {
  const box = buggyProject({ 'src/cli.js': 'process.exit(1);' });
  box.write({ 'src/cli.js': 'process.exit(0);' });
  expect(await box.prove('node src/cli.js')).toMatchObject({
    verdict: 'proven',
    laid_over: [],
    notes: [expect.stringContaining('src/cli.js')],
  });
});

test("absolute paths in the command and the environment lead to the worktree, not the user's checkout", async () => {
  const box = fixedProject();
  expect((await box.prove(`node ${box.path('tests/add.js')}`)).verdict).toBe('proven');
  expect((await box.prove('node $APP/tests/add.js', [], { env: { APP: box.root } })).verdict).toBe('proven');
});

test('each turn meets the same files: what a run leaves, changes or deletes is undone, and the build stays', async () => {
  const box = fixedProject({ '.gitignore': '*.db\n*.lock\ndist\n', 'notes/a.txt': 'a' });
  box.write({ 'dev.db': 'clean' });
  const fresh = 'test ! -e left -a ! -e run.lock -a -e dist/built -a -e notes/a.txt -a "$(cat dev.db)" = clean';
  const litter = 'touch left run.lock; echo dirty > dev.db; rm dist/built notes/a.txt';
  const proof = await box.prove(`${fresh} || exit 9; ${litter}; ${REPRO}`, ['--setup', 'mkdir dist; touch dist/built']);
  expect([proof.verdict, box.read('dev.db')]).toEqual(['proven', 'clean']);
});

test("worktrees lie outside the project, and hold its submodules' files", async () => {
  const library = buggyProject();
  const box = buggyProject({ 'tests/add.js': check('../library/src/math.js') });
  box.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', library.root, 'library');
  box.commit();
  box.write({ 'library/src/math.js': FIXED });
  const proof = await box.prove(`pwd >> ${box.top}/places; ${REPRO}`);
  expect(proof.verdict).toBe('proven');
  expect(box.read('../places')).not.toContain(`${box.root}/`);
});
