import { expect, test } from 'vitest';
import { installRoot } from '../../scripts/lib/base/places.mjs';
import { sandbox } from '../support/sandbox.ts';
import { SAMPLES } from './samples.ts';

const { files, test: added, source } = SAMPLES['node-test'];
const fixed = { [source]: files[source].replace('a - b', 'a + b') };
const within = (folder, entries) =>
  Object.fromEntries(Object.entries(entries).map(([path, text]) => [`${folder}/${path}`, text]));

function project(edits = { ...fixed, ...added }, old = files) {
  const box = sandbox({ files: old });
  box.write(edits);
  return Object.assign(box, { prove: (...flags) => box.conclave(['prove', ...flags]) });
}

test('the verdict comes first, then the assertion, the warnings and the commands that were chosen', async () => {
  const script = { 'package.json': '\uFEFF{"scripts": {"test": "node --test test/old.test.js"}}\r\n' };
  const { code, stdout } = await project(undefined, { ...files, ...script }).prove();
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /^Proven\..*-1 !== 5.*\nWarning: .*not_in_suite.*\nReproducer: +node --test .*new\.test\.js\nSuite: +npm test/s,
  );
});

test('--dry-run runs nothing, and --repro has a suite only with --suite', async () => {
  const box = project();
  const commands = async (...flags) => (await box.prove('--dry-run', '--json', ...flags)).json.commands;
  const touch = `touch ${box.top}/ran`;
  const suite = expect.stringContaining('npm test');
  expect(await commands('--setup', touch)).toEqual({
    repro: expect.stringContaining('new.test.js'),
    suite,
    setup: touch,
  });
  expect(await commands('--repro', touch)).toEqual({ repro: touch, suite: null, setup: null });
  expect(await commands('--repro', touch, '--suite', 'auto')).toEqual({ repro: touch, suite, setup: null });
  expect((await commands('--suite', 'make check')).suite).toBe('make check');
  expect(box.exists('../ran')).toBe(false);
});

test('--test-file picks a test that has not changed, and --source-file keeps one out', async () => {
  const flags = ['--test-file', 'test/old.test.js', '--source-file', 'test/new.test.js'];
  const { commands } = (await project().prove('--dry-run', '--json', ...flags)).json;
  expect(commands.repro).toMatch(/=tap test\/old\.test\.js$/);
});

test.each([
  ['nothing has changed', {}, files, [], '--base HEAD~1'],
  ['no test has changed', fixed, files, [], '--repro'],
  ['no runner is known', { 'spec/a_spec.rb': '' }, { Gemfile: '' }, [], '--repro'],
  ['there is no suite', {}, { Gemfile: '' }, ['--repro', 'true', '--suite', 'auto'], '--suite'],
  ['a file is given both ways', {}, files, ['--test-file', source, '--source-file', source], '--source-file'],
  ['there is no sandbox', undefined, files, ['--sandbox'], 'sandbox'],
])('where %s, it says what to pass', async (_, edits, old, flags, cure) => {
  expect(await project(edits, old).prove(...flags)).toMatchObject({ code: 2, stderr: expect.stringContaining(cure) });
});

test('in a workspace, a test that breaks is found behind a package that was red already', async () => {
  const manifest = { 'package.json': JSON.stringify({ scripts: { test: 'node --test' } }) };
  const uses = (check) => ({
    ...manifest,
    'uses.test.js': `require('node:test')('is ${check}', () => require('node:assert')(require('../shop/src/math.js').add(1, 1) ${check}));`,
  });
  const box = project(within('packages/shop', { ...fixed, ...added }), {
    'package.json': JSON.stringify({ workspaces: ['packages/*'], scripts: { test: 'npm test --workspaces' } }),
    ...within('packages/api', uses('> 9')),
    ...within('packages/shop', files),
    ...within('packages/web', uses('< 1')),
  });
  const { stdout } = await box.prove();
  expect(stdout).toMatch(/^Regressed\..*\n {2}\| not ok 1 - is < 1\n/s);
});

test('the history benchmark counts a real fix, passes over a needless one, and empties it', async () => {
  const box = project();
  box.commit('Fix the sum');
  box.write({ [source]: `${fixed[source]}// Adds.\n`, 'test/more.test.js': files['test/old.test.js'] });
  box.commit('Fix a comment');
  const args = ['--import', 'tsx', 'bench/history.ts', box.root, '--json', `${box.top}/results.jsonl`];
  const { stdout } = await box.exec(process.execPath, args, { cwd: installRoot });
  expect(stdout).toContain('commits: 2, fail before: 1, proven: 1, proven with no flags: 1, emptied and proven: 0');

  // This command would have every commit passed over, if any were tried again.
  const resumed = await box.exec(process.execPath, [...args, '--test', 'false'], { cwd: installRoot });
  expect(resumed.stdout).toBe(stdout);
  expect(box.read('../results.jsonl').trim().split('\n')).toHaveLength(2);
});
