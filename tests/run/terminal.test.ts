// What a person at a terminal sees, and what a command says when nobody is there.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ASK, table, WAL } from '../council/table.ts';
import { debugLoop, example, GIVES_UP, idsOf, PROBLEM } from '../debug/support.ts';
import { lacks } from '../support/needs.ts';
import { commandLine, until } from '../support/sandbox.ts';

test.skipIf(lacks('script'))(
  'a terminal gets one screen with the verdict first, and a pipe the whole report',
  async () => {
    const wordy = { choice: 'sqlite', reasoning: 'A long reason. '.repeat(200), evidence: [WAL], top_risk: 'Locks.' };
    const { box, flags } = table(
      { a: wordy, b: wordy, c: { ...wordy, choice: 'postgres' } },
      { programs: ['script', 'stty'] },
    );
    const command = commandLine([...ASK, ...flags]);
    const { stdout } = await box.exec('script', ['-qec', `stty cols 100; ${command}`, '/dev/null']);
    const lines = stdout
      .trimEnd()
      .split('\r\n')
      .map((line) => line.split('\r\x1b[K').at(-1));
    const rows = lines.reduce((sum, line) => sum + Math.max(1, Math.ceil(line.length / 100)), 0);
    expect(rows).toBeLessThanOrEqual(40);
    expect(lines.find((line) => line.startsWith('#'))).toMatch(/^# SQLite/);
    expect(lines.at(-1)).toMatch(/conclave report \d+/);
    const piped = (await box.conclave(['next', 'last'])).stdout;
    expect(piped).toContain(box.read((await box.conclave(['next', 'last', '--json'])).json.report));
  },
);

test('a reader that comes late gets the whole of a report that overfills the pipe', async () => {
  const wordy = { choice: 'sqlite', reasoning: 'A long reason. '.repeat(10_000), evidence: [WAL] };
  const { box, flags } = table({ a: wordy, b: wordy });
  const command = commandLine([...ASK, ...flags]);
  const late = 'until grep -qs task_completed .conclave/events.log; do sleep 0.1; done; sleep 1; cat';
  const { stdout } = await box.exec('sh', ['-c', `${command} | { ${late}; }`]);
  expect(stdout.length).toBeGreaterThan(200_000);
  expect(stdout).toMatch(/The whole report: .*report\.md\n$/);
});

test.runIf(existsSync('/dev/full'))('a result that cannot be written exits 3, and can be printed again', async () => {
  const { box, flags } = table({ a: { choice: 'sqlite' }, b: { choice: 'sqlite' } });
  for (const args of [[...ASK, ...flags], ['next', 'last', '--json'], ['status']]) {
    const command = commandLine(args);
    const { code, stderr } = await box.exec('sh', ['-c', `${command} >/dev/full`]);
    expect([code, stderr]).toEqual([3, expect.stringContaining('could not be printed: ENOSPC')]);
  }
  expect((await box.conclave(['next', 'last'])).stdout).toMatch(/^# SQLite/);
});

test('a result that is cut short in its file exits 3', async () => {
  const wordy = { choice: 'sqlite', reasoning: 'A long reason. '.repeat(1000) };
  const { box, ask } = table({ a: wordy, b: wordy });
  await ask();
  const command = commandLine(['next', 'last']);
  expect((await box.exec('sh', ['-c', `${command} >../whole`])).code).toBe(0);
  expect(box.read('../whole')).toMatch(/report\.md\n$/);
  const { code, stderr } = await box.exec('sh', ['-c', `ulimit -f 4; ${command} >../cut`]);
  expect([code, stderr]).toEqual([3, expect.stringContaining('could not be printed: EFBIG')]);
});

test('a run ends as it would have, though the reader of its progress and result has left', async () => {
  const { box, flags } = table({ a: { choice: 'sqlite' }, b: { choice: 'sqlite' } });
  const command = commandLine([...ASK, ...flags]);
  await box.exec('sh', ['-c', `{ ${command} 2>&1; echo $? >../code; } | true`]);
  expect(box.read('../code')).toBe('0\n');
  expect((await box.conclave(['status', 'last', '--json'])).json.status).toBe('done');
});

test('steps that are printed with no host begin by saying that nothing has been done', async () => {
  const box = example();
  const { stdout } = await box.conclave(['debug-loop', PROBLEM, '--yes']);
  expect(stdout.split('\n')[0]).toMatch(/^Nothing has been done yet.*--headless/);
  expect((await box.conclave(['debug-loop', PROBLEM, '--host'])).stdout).not.toContain('--headless');
});

test('next says which command runs, and for how long', async () => {
  const box = example();
  const wait = `until test -e ${box.top}/go; do sleep 0.1; done`;
  const playing = debugLoop(box, {}, ['--setup', wait]);
  const running = await until(
    async () => (await box.conclave(['status', 'last', '--json'])).json.running_commands?.[0],
  );
  expect(running).toEqual({ command: wait, on: 'base', ms: expect.any(Number) });
  expect((await box.conclave(['next', 'last', '--wait', '0'])).stdout).toMatch(
    /Running for [\d.]+ s on the base: until test/,
  );
  box.write({ '../go': '' });
  expect((await playing).json.outcome).toBe('fixed');
});

test("a project's approved commands are remembered until their text, or the script behind them, changes", async () => {
  const box = example();
  const asked = async (...flags) => {
    const run = await debugLoop(box, { fixer: GIVES_UP, 'investigate-2': null }, flags);
    box.git('clean', '-fdq');
    expect(idsOf(run)).toContain('fix-1/fixer');
    return run.steps.flatMap(({ commands = [] }) => commands);
  };
  expect(await asked('--suite', 'npm test')).toContain('npm test');
  expect(await asked('--suite', 'npm test')).toEqual([]);
  expect(await asked('--suite', 'npm test -s')).toEqual(['npm test -s']);
  box.write({ 'package.json': box.read('package.json').replace('"test": "', '"test": "echo new && ') });
  expect(await asked('--suite', 'npm test')).toEqual(['npm test']);
});

test('the user is told who gets the code before any seat has it', async () => {
  const { box, ask } = table({ one: {}, two: {} });
  // The seat ends the command as soon as it has its brief, so nothing can be said later.
  box.write({ [join(box.bin, 'seat-one')]: '#!/bin/sh\ngrep -q "Conclave brief" && kill -9 $PPID\n' }, 0o755);
  const stderr = expect.stringContaining('The code goes to: one-inc, two-inc.');
  expect(await ask()).toMatchObject({ signal: 'SIGKILL', stderr });
});
