import { rmSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import glob from 'fast-glob';
import { expect, test } from 'vitest';
import { table } from '../council/table.ts';
import { example, MONEY, money, worktreesOf, write } from '../debug/support.ts';
import { sqlite, warRoom } from '../report/runs.ts';
import { lacks } from '../support/needs.ts';
import { commandLine, sandbox, until } from '../support/sandbox.ts';
import { PAUSE } from '../support/scripted.ts';

const EVERYTHING = ['clean', '--older-than', 'now'];
const sweep = async (box) => (await box.conclave([...EVERYTHING, '--yes', '--json'])).json;
const kindsOf = ({ items }) => items.map(({ kind }) => kind).filter((kind) => kind !== 'cache');
const filesOf = (box) =>
  glob.sync(['project/.conclave/**', 'home/.local/**', 'home/.cache/conclave/snapshots/**'], {
    cwd: box.top,
    dot: true,
  });

test('it shows before it removes, spares recent runs and memory, and leaves a project that still works', async () => {
  const { box, ask } = table({ a: sqlite, b: sqlite });
  const { run } = (await ask()).json;
  const before = filesOf(box);
  expect((await box.conclave(EVERYTHING)).stdout).toMatch(new RegExp(`${run} council[^]*Nothing was removed`));
  expect(filesOf(box)).toEqual(before);

  expect(kindsOf((await box.conclave(['clean', '--yes', '--json'])).json)).toEqual(['snapshot']);
  expect(await box.conclave(['report', run])).toMatchObject({ code: 0 });
  expect(kindsOf(await sweep(box))).toEqual(['run', 'store']);
  expect(filesOf(box).filter((path) => path.includes(run) || path.includes('store.git'))).toEqual([]);
  expect((await box.conclave(['blackboard', 'list', '--json'])).json.experiences).toHaveLength(1);
  expect(await ask()).toMatchObject({ code: 0 });
});

test('the git store loses what only old runs needed, and a kept run still has all its files', async () => {
  const { box, ask } = table({ a: sqlite, b: sqlite });
  const askWith = async (files, staged) => {
    box.write(files);
    box.git('add', staged);
    return (await ask()).json.run;
  };
  const notes = (age) => ({ 'staged.md': `${age} and staged\n`, 'loose.md': `${age} and untracked\n` });
  const old = await askWith({ ...notes('old'), 'shared.md': 'in both\n' }, 'staged.md');
  const kept = await askWith(notes('new'), 'staged.md');
  box.git('rm', '-qf', 'staged.md');
  box.git('prune');

  const inState = (pattern) =>
    glob.sync(`.local/state/conclave/projects/*/${pattern}`, { cwd: box.home, absolute: true });
  const [store] = inState('store.git/HEAD').map(dirname);
  const stored = () => box.git('--git-dir', store, 'cat-file', '--batch', '--batch-all-objects');
  const [ending] = inState(`runs/${old}/result.json`);
  box.write({ [ending]: JSON.stringify({ ...JSON.parse(box.read(ending)), ended: new Date(0) }) });
  const tidy = async () => kindsOf((await box.conclave(['clean', '--yes', '--json'])).json);
  expect(await tidy(), 'objects that were written lately stay').toEqual(['snapshot', 'run']);

  for (const path of inState('store.git/objects/**')) utimesSync(path, 1, 1);
  expect(await tidy()).toEqual(['store']);
  expect(
    stored()
      .match(/(old|new) and \w+|in both/g)
      .sort(),
  ).toEqual(['in both', 'new and staged', 'new and untracked']);
  expect(await tidy()).toEqual([]);
  expect(await box.conclave(['council', '--follow-up', kept, 'And now?', '--no-clerk'])).toMatchObject({ code: 0 });

  await askWith(notes('old'), 'staged.md');
  box.git('rm', '-qf', 'staged.md');
  box.git('prune');
  expect(stored(), 'what was pruned is copied again when a run needs it').toContain('old and staged');
});

test.skipIf(lacks('script') || process.platform !== 'linux')('at a terminal it asks', async () => {
  const { box, ask } = table({ a: sqlite, b: sqlite }, { programs: ['script'] });
  const { run } = (await ask()).json;
  const line = commandLine(EVERYTHING);
  const answer = (input) => box.exec('script', ['-qec', line, '/dev/null'], { input });
  expect((await answer('n\n')).stdout).toContain('Nothing was removed.');
  expect(box.exists(`.conclave/runs/${run}`)).toBe(true);
  expect((await answer('y\n')).stdout).toMatch(/Remove \d items[\s\S]*Removed \d items/);
  expect(box.exists(`.conclave/runs/${run}`)).toBe(false);
});

test('a war room stays whole until its fix is applied', async () => {
  const box = example();
  const { run } = await warRoom(box);
  const cleaning = await sweep(box);
  expect(kindsOf(cleaning).filter((kind) => kind !== 'snapshot')).toEqual([]);
  expect(cleaning.spared).toEqual([{ name: run, reason: expect.stringContaining(`conclave apply ${run}`) }]);
  for (const folder of worktreesOf(box)) rmSync(dirname(join(box.home, folder)), { recursive: true, force: true });
  expect((await sweep(box)).spared, 'also with no worktrees, as after `fix`').toMatchObject([{ name: run }]);
  expect((await box.conclave(['apply', run, '--json'])).json.proof_holds).toBe(true);
  expect(kindsOf(await sweep(box))).toEqual(['run', 'proof', 'store']);
  expect(box.read(MONEY)).toBe(money.right);
});

test("an unfinished run keeps everything, and a cancelled one its work, until the user's tree has that", async () => {
  const box = example();
  const fixer = (step) => write(step, { [MONEY]: money.right }) ?? PAUSE;
  const { run } = await warRoom(box, { fixer });
  expect(kindsOf(await sweep(box))).toEqual([]);

  await box.conclave(['cancel', run]);
  expect((await sweep(box)).spared).toEqual([{ name: run, reason: expect.stringContaining('not in your tree') }]);
  const worktrees = worktreesOf(box).map((folder) => join(box.home, folder));
  const work = worktrees.find((folder) => box.read(join(folder, MONEY)) === money.right);
  for (const other of worktrees.filter((folder) => folder !== work)) rmSync(other, { recursive: true });

  box.write({ [MONEY]: money.right });
  expect((await sweep(box)).spared[0].reason, 'the reproducer is no edit, but has no other copy').toContain(
    'cents.test.js',
  );
  box.write({ 'test/cents.test.js': box.read(join(work, 'test/cents.test.js')) });
  expect(kindsOf(await sweep(box))).toEqual(expect.arrayContaining(['worktrees', 'run']));
  expect(worktreesOf(box)).toEqual([]);
});

test("a proof's worktrees stay while it runs, and go once it is killed", async () => {
  const box = sandbox();
  box.write({ 'README.md': 'changed\n' });
  const started = join(box.top, 'started');
  const proving = box.conclave(['prove', '--repro', `touch ${started}; sleep 600`]);
  await until(() => box.exists(started));
  expect(await sweep(box)).toMatchObject({ spared: [{ reason: 'Its check is still running.' }] });
  proving.child.kill('SIGKILL');
  await proving;
  expect(kindsOf(await sweep(box))).toContain('worktrees');
  expect(worktreesOf(box)).toEqual([]);
});

test('the cache loses the bundles of vanished copies and superseded dependencies, and nothing in use', async () => {
  const box = sandbox();
  const cache = join(box.top, 'cache/conclave');
  const bundle = (source) => `${JSON.stringify({ id: '1', inputs: { [source]: '' } })}\ncode`;
  const files = {
    'build/gone/council': bundle(box.path('gone.ts')),
    'build/present/council': bundle(box.path('README.md')),
    'dependencies/older/package.json': '{}',
    'dependencies/newer/package.json': '{}',
  };
  for (const [path, content] of Object.entries(files)) box.write({ [join(cache, path)]: content });
  utimesSync(join(cache, 'dependencies/older'), 1, 1);
  utimesSync(join(cache, 'dependencies/newer'), 2, 2);
  await box.conclave(['clean', '--yes'], { env: { XDG_CACHE_HOME: join(box.top, 'cache') } });
  expect(Object.keys(files).map((path) => box.exists(join(cache, path)))).toEqual([false, true, false, true]);
});

test("a deleted branch's review ledger goes once it is old, and a living branch's stays", async () => {
  const { box } = table({ a: { findings: [] } });
  box.write({ 'new.js': 'run();\n' });
  for (const branch of ['feature/kept', 'feature/gone']) {
    box.git('switch', '-qc', branch);
    await box.conclave(['review', '--seats', 'a']);
  }
  box.git('switch', '-q', 'main');
  box.git('branch', '-D', 'feature/gone');
  expect(kindsOf((await box.conclave(['clean', '--json'])).json)).not.toContain('ledger');
  await sweep(box);
  expect(filesOf(box).filter((path) => path.includes('/reviews/'))).toEqual([expect.stringContaining('/kept-')]);
});
