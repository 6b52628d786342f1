import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { identify } from '../../scripts/lib/process/identity.mjs';
import { sandbox, until } from '../support/sandbox.ts';
import { ask, ownSeat } from './support.ts';

const HANG = 'setInterval(() => {}, 1000);';
const flood = (stream, megabytes) =>
  `require('node:child_process').spawnSync('head', ['-c', '${megabytes}M', '/dev/zero'], { stdio: [0, ${stream}, 2] });`;

function askScript(source, request = {}, fields = {}) {
  const box = sandbox({ git: false });
  ownSeat(box, 'local', source, fields);
  return Object.assign(ask(box, 'local', request), { box });
}

test.each([
  ['prints colours', String.raw`console.log('\x1b[1;32mSQLite\x1b[0m\x07\r\nwins')`, 'SQLite\nwins'],
  ['prints broken UTF-8', 'process.stdout.write(Buffer.from([0x6f, 0x6b, 0xff, 0x21]))', 'ok\uFFFD!'],
  ['discusses errors', "console.log('HTTP 401 Unauthorized: quota exceeded')", 'HTTP 401 Unauthorized: quota exceeded'],
  ['logs an error and answers', "console.error('plugin: 401 Unauthorized'); console.log('SQLite')", 'SQLite'],
  [
    'warns of a 401 and takes its time',
    "console.error('Warning: the docs server said 401 Unauthorized'); setTimeout(console.log, 3500, 'SQLite')",
    'SQLite',
  ],
  ['floods stderr', `${flood(2, 50)} console.log('SQLite')`, 'SQLite'],
])('a seat that %s has answered', async (_, source, text) => {
  expect(await askScript(source)).toMatchObject({ ok: true, text });
});

test.each([
  ['answers nothing', "console.log('  ')", 'empty', /without a whole answer/],
  ['crashes halfway', "console.log('HTTP 401 means');\nthrow new Error('out of ink')", 'error', /code 1.*out of ink/],
  ['is killed', "process.kill(process.pid, 'SIGKILL')", 'error', /SIGKILL/],
  ['floods', `${flood(1, 500)} ${HANG}`, 'too-large', /far more than an answer/],
  ['gives up on stdout', "console.log('Not logged in'); process.exitCode = 1", 'auth', /Not logged in/],
  ['complains and exits 0', "console.error('Not logged in')", 'auth', /Not logged in/],
  ['retries a 401 for ever', `console.error('Error: 401 Unauthorized'); ${HANG}`, 'auth', /^Error: 401/],
  ['retries a spent quota for ever', `console.error('Quota exceeded'); ${HANG}`, 'quota', /^Quota exceeded/],
  ['counts tokens and fails', "console.error('tokens used: 12,429'); process.exit(3)", 'error', /code 3/],
])('a seat that %s has failed', async (_, source, kind, reason) => {
  const reply = await askScript(source);
  expect(reply).toMatchObject({ ok: false, kind, reason: expect.stringMatching(reason), cure: expect.any(String) });
});

test('a seat that hangs and ignores signals times out', async () => {
  const reply = await askScript(`process.on('SIGTERM', () => {}); ${HANG}`, { timeoutMs: 700 });
  expect(reply).toMatchObject({ kind: 'timeout', reason: 'No answer within 0.7 s.' });
});

test('a seat that leaves a child holding its pipe has answered, and the child is ended', async () => {
  const { text } = await askScript(`
    const child = require('node:child_process').spawn('sleep', ['600'], { stdio: 'inherit' });
    child.unref();
    console.log(String(child.pid));`);
  await until(() => !identify(Number(text)));
  expect(text).toMatch(/^\d+$/);
});

test('a brief that a seat echoes to stderr is no sign of failure', async () => {
  const source = "console.error(require('node:fs').readFileSync(0, 'utf8')); process.exitCode = 1";
  expect(await askScript(source, { brief: 'Why do we get\nHTTP 401 Unauthorized\n?' })).toMatchObject({
    kind: 'error',
  });
});

test('a cancelled seat is stopped, and leaves no files', async () => {
  const asked = askScript(HANG, { signal: AbortSignal.timeout(300) });
  expect(await asked).toMatchObject({ kind: 'error', reason: 'It was cancelled.' });
  expect(readdirSync(asked.box.env.TMPDIR)).toEqual([]);
});

const READ =
  "const read = (path) => require('node:fs').readFileSync(path, 'utf8'); const args = process.argv.slice(2);";

test.each([
  [{ input_mode: 'stdin' }, 'read(0)'],
  [{ input_mode: 'prompt-arg', args: ['-p'] }, 'args[1]'],
  [{ input_mode: 'prompt-arg', args: ['--ask={input}', '-q'] }, 'args.length === 2 && args[0].slice(6)'],
  [{ input_mode: 'at-file' }, "args[0][0] === '@' && read(args[0].slice(1))"],
  [{ input_mode: 'message-file', args: ['-f'] }, 'read(args[1])'],
  [{ input_mode: 'model-arg', model: 'tiny' }, "args[0] === 'tiny' && read(0)"],
])('%j delivers the brief verbatim', async (fields, expression) => {
  const brief = 'Is "$(this)" {folder} $& `text`\n@naïve?';
  expect(await askScript(`${READ} console.log(${expression})`, { brief }, fields)).toMatchObject({ text: brief });
});

test.each([
  ['stdin', { text: '300000' }],
  ['prompt-arg', { kind: 'too-large' }],
])('a 300 KB brief by %s', async (input_mode, expected) => {
  const source = `${READ} console.log(String(read(0).length))`;
  expect(await askScript(source, { brief: 'x'.repeat(300_000) }, { input_mode })).toMatchObject(expected);
});

test("an own seat runs in the snapshot, with its user's HOME and without other vendors' keys", async () => {
  const box = sandbox({ git: false });
  Object.assign(box.env, { OPENAI_API_KEY: 'theirs', ACME_API_KEY: 'ours', CLAUDECODE: '1' });
  ownSeat(box, 'local', 'console.log(JSON.stringify({ ...process.env, cwd: process.cwd() }))');
  const seen = JSON.parse((await ask(box, 'local')).text);
  expect(seen).toMatchObject({ cwd: box.root, HOME: box.home, ACME_API_KEY: 'ours', CONCLAVE_SEAT: '1' });
  expect([seen.OPENAI_API_KEY, seen.CLAUDECODE]).toEqual([undefined, undefined]);
});

test('a key that a service quotes back stays out of the reason', async () => {
  const box = sandbox({ git: false });
  box.env.ACME_API_KEY = 'acme-0123456789';
  ownSeat(box, 'local', "console.error('Invalid API key ' + process.env.ACME_API_KEY)");
  expect(await ask(box, 'local')).toMatchObject({ kind: 'auth', reason: 'Invalid API key [secret]' });
});
