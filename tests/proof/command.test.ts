import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { identify } from '../../scripts/lib/process/identity.mjs';
import { until } from '../support/sandbox.ts';
import { buggyProject, FIXED, fixedProject, IDLE, onRuns, REPRO } from './project.ts';

test("a real fix is proven, and the user's files, index, stash and hooks are left alone", async () => {
  const box = buggyProject();
  box.write({ 'src/math.js': IDLE });
  box.git('stash');
  box.write({ 'src/math.js': FIXED, 'staged.txt': 'staged' });
  box.git('add', 'staged.txt');
  box.write({ '.git/hooks/post-checkout': `#!/bin/sh\ntouch ${box.top}/hooked\n` }, 0o755);
  const state = () => [box.git('status', '-s', '--ignored'), box.git('stash', 'list'), box.git('worktree', 'list')];
  const before = [state(), readFileSync(box.path('.git/index'))];

  const proof = await box.prove(`pwd; rm staged.txt; git add -A; git stash clear; ${REPRO}`, ['--expect', 'sum: -1']);

  expect(proof).toMatchObject({ verdict: 'proven', code: 0, commands: { expect: 'sum: -1' } });
  expect(proof.turns).toEqual({ base_runs: 4, base_failures: 4, fix_runs: 4, fix_failures: 0 });
  expect(proof.trees.base).toBe(box.git('rev-parse', 'HEAD^{tree}'));
  expect(proof.output.base.output).toContain('wrong sum: -1');
  expect([readFileSync(box.path('.git/index')), state()].reverse()).toEqual(before);
  expect([box.worktrees(), box.exists('../hooked')]).toEqual([[], false]);
});

test('a fix that mends nothing is not_fixed, and people are shown why', async () => {
  const box = buggyProject();
  box.write({ 'src/math.js': IDLE });
  const { code, stdout } = await box.conclave(['prove', '--repro', REPRO]);
  expect(code).toBe(1);
  expect(stdout).toMatch(/^Not fixed\..*\nOn the fix \(exit 1.*wrong sum/s);
});

test('a claim of success with no change is refused, and a committed fix needs --base', async () => {
  const box = buggyProject();
  expect(await box.prove()).toMatchObject({ verdict: 'not_fixed', next: expect.stringContaining('--base') });
  box.write({ 'src/math.js': FIXED });
  box.commit();
  expect(await box.prove()).toMatchObject({
    verdict: 'not_reproduced',
    code: 1,
    next: expect.stringContaining('--base'),
  });
  expect((await box.prove(REPRO, ['--base', 'HEAD~1'])).verdict).toBe('proven');
});

test('the same code on both sides is never proven, however the runs fall', async () => {
  const box = buggyProject();
  expect((await box.prove(onRuns(box, 'runs', [1, 3, 4, 5]))).verdict).toBe('inconclusive');
});

test('a failure other than the expected one counts as a pass on the base, and as a failure on the fix', async () => {
  const box = fixedProject();
  expect((await box.prove(REPRO, ['--expect', 'no disk'])).verdict).toBe('not_reproduced');
  expect((await box.prove(`${REPRO} && false`, ['--expect', 'wrong sum'])).verdict).toBe('not_fixed');
});

test('a time-out counts as a failure', async () => {
  const box = fixedProject();
  const proof = await box.prove('sleep 600', ['--timeout', '0.2', '--expect', 'wrong sum']);
  expect(proof).toMatchObject({
    verdict: 'not_fixed',
    turns: { base_failures: 1 },
    output: { fix: { ended: 'timed-out' } },
  });
});

test('--flaky keeps going after a pass', async () => {
  const box = fixedProject();
  const repro = `grep -q 'a + b' src/math.js || ${onRuns(box, 'runs', [1, 3])}`;
  expect(await box.prove(repro, ['--flaky'])).toMatchObject({
    verdict: 'proven',
    turns: { base_runs: 9, base_failures: 7 },
  });
});

test.each([
  ['no-such-program', [], 'could not start'],
  ['node no-such-file.js', [], 'could not start'],
  [REPRO, ['--setup', 'echo no compiler; false'], 'setup command failed on the base'],
])('%s %j is inconclusive', async (repro, flags, reason) => {
  expect(await fixedProject().prove(repro, flags)).toMatchObject({
    verdict: 'inconclusive',
    code: 3,
    reason: expect.stringContaining(reason),
  });
});

test.each([
  [[], '--repro'],
  [['--repro', 'true', '--expect', '('], '--expect'],
  [['--repro', 'true', '--base', 'nowhere'], 'nowhere'],
  [['--repro', 'true', '--test-file', 'absent.js'], 'absent.js'],
  [['--check'], 'no proof'],
])('%j is bad usage', async (args, hint) => {
  expect(await buggyProject().conclave(['prove', ...args])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(hint),
  });
});

test("from a subfolder, commands run in that subfolder with the user's environment", async () => {
  const box = fixedProject({}, { name: 'my project' });
  const proof = await box.prove('node "$SCRIPT"', [], { cwd: box.path('tests'), env: { SCRIPT: 'add.js' } });
  expect(proof).toMatchObject({ verdict: 'proven', commands: { folder: 'tests' } });
});

test('a proof holds until the tree changes', async () => {
  const box = fixedProject();
  const { id } = await box.prove();
  box.commit();
  expect(await box.conclave(['prove', '--check'])).toMatchObject({ code: 0, stdout: expect.stringContaining(id) });
  box.write({ 'src/more.js': '' });
  const { code, json } = await box.conclave(['prove', '--check', id, '--json']);
  expect({ code, ...json }).toMatchObject({ code: 1, holds: false, void: true });
});

test.each(['SIGINT', 'SIGKILL'])('after %s no worktree or process outlasts the next proof', async (signal) => {
  const box = fixedProject();
  const pidFile = join(box.top, 'pid');
  const running = box.conclave(['prove', '--repro', `echo $$ > ${pidFile}; sleep 600`]);
  const pid = await until(() => existsSync(pidFile) && Number(readFileSync(pidFile, 'utf8')));
  // Another proof in the meantime must leave the living one's worktrees alone.
  await box.prove('true');
  expect(box.worktrees()).toHaveLength(1);

  running.child.kill(signal);
  await running;
  if (signal === 'SIGKILL') await box.prove('true');
  await until(() => !identify(pid));
  expect([box.worktrees(), box.git('status', '-s')]).toEqual([[], 'M src/math.js']);
});
