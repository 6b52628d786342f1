import { expect, test } from 'vitest';
import { identify } from '../../scripts/lib/process/identity.mjs';
import { runProcess, runShell } from '../../scripts/lib/process/run.ts';
import { sandbox, until } from '../support/sandbox.ts';

const node = (source, options) => runProcess(process.execPath, ['-e', source], options);

test('gives the exit code and both streams', async () => {
  expect(await runShell('cat; echo oops >&2; exit 4', { input: 'hello' })).toMatchObject({
    ended: 'exited',
    code: 4,
    stdout: 'hello',
    stderr: 'oops\n',
  });
});

test('hands a file over as stdin, not as a pipe', async () => {
  const box = sandbox({ git: false });
  const exit = await node('console.log(require("fs").fstatSync(0).isFile())', { inputFile: box.path('README.md') });
  expect(exit.stdout).toBe('true\n');
});

test('says why a program did not start', async () => {
  expect(await runProcess('no-such-program', [])).toMatchObject({
    ended: 'not-started',
    stderr: expect.stringContaining('ENOENT'),
  });
});

test('ends a program that ignores SIGTERM', async () => {
  const stop = new AbortController();
  const source = 'process.on("SIGTERM", () => {}); console.log("up"); setInterval(() => {}, 1000)';
  const exit = await node(source, { signal: stop.signal, onStdout: () => stop.abort() });
  expect(exit).toMatchObject({ ended: 'aborted', signal: 'SIGKILL' });
});

test('times out although a grandchild holds the pipe', async () => {
  expect((await runShell('sleep 600 & sleep 600', { timeoutMs: 100 })).ended).toBe('timed-out');
});

test.skipIf(process.platform !== 'linux')('ends a child that left the process group', async () => {
  const exit =
    await node(`const child = require('child_process').spawn('sleep', ['600'], { detached: true, stdio: 'inherit' });
    child.unref(); console.log(child.pid)`);
  expect(await until(() => !identify(Number(exit.stdout)))).toBe(true);
});

test('keeps the start and the end of a flood', async () => {
  const exit = await node('console.log("first" + "x".repeat(5e6) + "last")', { keepBytes: 500_000 });
  expect(exit.truncated).toBe(true);
  expect(exit.stdout).toMatch(/^firstx+\n\[\d+ bytes left out]\nx+last\n$/);
  expect(exit.stdout.length).toBeLessThan(700_000);
});
