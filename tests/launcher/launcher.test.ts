import { appendFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import glob from 'fast-glob';
import { expect, onTestFinished, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { installRoot } from '../../scripts/lib/base/places.mjs';
import { ASK, table } from '../council/table.ts';
import { stranger, succeed, VERDICT } from '../install/stranger.ts';
import { copyPlugin } from '../plugin/copy.ts';
import { sandbox } from '../support/sandbox.ts';

const launch = (box, folder, args, options) =>
  box.exec('node', [join(folder, 'scripts/conclave.mjs'), ...args], options);

test('help lists every command, and a slip is refused', async () => {
  const box = sandbox();
  const commands = readdirSync(join(installRoot, 'scripts')).flatMap((file) => /(.+)\.ts$/.exec(file)?.[1] ?? []);

  const { stdout } = await box.conclave([]);

  expect([...stdout.matchAll(/^ {2}(\S+)/gm)].map(([, name]) => name)).toEqual(commands);
  expect((await box.conclave(['help', 'status'])).stdout).toContain('Usage: conclave status');
  expect((await box.conclave(['--version'])).stdout).toBe(`${manifest.version}\n`);
  for (const slip of ['counsel', '../scripts/status']) {
    expect(await box.conclave([slip])).toMatchObject({ code: 2, stderr: expect.stringContaining('conclave help') });
  }
});

test('a bundle is built again when a source changes or the cache is damaged, and works with no cache', async () => {
  const box = sandbox();
  box.env.XDG_CACHE_HOME = join(box.top, 'cache');
  const plugin = copyPlugin(box);
  const status = async (env) => (await launch(box, plugin, ['status'], { env })).stdout;
  expect(await status()).toMatch(/^This project has no runs/);

  appendFileSync(join(plugin, 'scripts/lib/cli/print.ts'), "console.log('Changed');");
  expect(await status()).toMatch(/^Changed/);

  for (const file of glob.sync('cache/conclave/build/*/*', { cwd: box.top, absolute: true })) writeFileSync(file, 'x');
  expect(await status()).toMatch(/^Changed/);
  expect(await status({ XDG_CACHE_HOME: box.path('README.md') })).toMatch(/^Changed/);
});

test("CONCLAVE_DEBUG gives a trace with the source's own names, after a run without it too", async () => {
  const box = sandbox();
  const fail = async (env) => (await box.conclave(['status', 'no-such-run'], { env })).stderr;
  expect(await fail()).not.toMatch(/^\s+at /m);
  expect(await fail({ CONCLAVE_DEBUG: '1' })).toMatch(/^\s+at findRun /m);
});

test('compiled code that only `--help` left is replaced after real work', async () => {
  const { box, flags } = table({ one: { choice: 'sqlite' }, two: { choice: 'sqlite' } });
  box.env.XDG_CACHE_HOME = join(box.top, 'cache');
  const compiled = () => glob.sync('cache/conclave/build/*/council.*.v8', { cwd: box.top, stats: true })[0].stats.size;
  for (const _ of [1, 2]) await box.conclave(['council', '--help']);
  const afterHelp = compiled();

  await box.conclave([...ASK, ...flags]);

  expect(compiled()).toBeGreaterThan(afterHelp * 1.2);
});

test('two first runs at once hold their councils from a read-only folder with a half-finished install', async () => {
  const { box, source, council } = await stranger();
  const broken = Object.entries(manifest.dependencies).map(([name, range]) => [
    join(source, 'node_modules', name, 'package.json'),
    JSON.stringify({ name, version: range.slice(1) }),
  ]);
  box.write({ ...Object.fromEntries(broken), [join(source, 'node_modules/zod/index.js')]: 'torn (' });
  await succeed(box, ['chmod', '-R', 'a-w', source]);
  onTestFinished(() => succeed(box, ['chmod', '-R', 'u+w', source]));
  const contents = () => glob.sync('**', { cwd: source, dot: true, onlyFiles: false }).sort();
  const before = contents();

  const firsts = await Promise.all([launch(box, source, council), launch(box, source, council)]);

  for (const first of firsts) expect(first).toMatchObject({ code: 0, stdout: expect.stringContaining(VERDICT) });
  expect(firsts.map(({ stderr }) => stderr).join('')).toContain('installing dependencies');
  expect((await launch(box, source, ['status'])).stderr).toBe('');
  expect(readdirSync(join(box.home, '.cache/conclave/dependencies'))).toHaveLength(1);
  expect(contents()).toEqual(before);
});

test('when npm cannot install, the error has a cure and nothing is left behind', async () => {
  const box = sandbox();
  rmSync(join(box.bin, 'npm'));

  const { code, stderr } = await launch(box, copyPlugin(box, { installed: false }), ['status']);

  expect(code).toBe(3);
  expect(stderr).toMatch(/could not install[\s\S]*npm install --omit=dev/);
  expect(readdirSync(join(box.home, '.cache/conclave/dependencies'))).toEqual([]);
});

test('npx tsx runs a command as the launcher does, also one that leaves a worker', async () => {
  const { box, flags } = table({ one: { choice: 'sqlite' }, two: { choice: 'sqlite' } });
  const tsx = (...more) =>
    succeed(
      box,
      ['npx', '--offline', 'tsx', 'scripts/council.ts', ...ASK.slice(1), ...flags, '-C', box.root, ...more],
      {
        cwd: installRoot,
      },
    );

  expect(await tsx()).toContain(VERDICT);
  expect(await tsx('--host', '--no-subagents', '--yes')).toContain(VERDICT);
});
