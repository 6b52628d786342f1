import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cliReply } from '../../scripts/lib/seats/cli-reply.ts';
import { seatEnvironment } from '../../scripts/lib/seats/environment.ts';
import { EventReader } from '../../scripts/lib/seats/events.ts';
import { isPermanent, kindOf } from '../../scripts/lib/seats/failures.ts';
import { render } from '../../scripts/lib/seats/invocation.ts';
import { lineSplitter, OutputWatcher } from '../../scripts/lib/seats/output-watcher.ts';
import { loadCatalog, registryKeys } from '../../scripts/lib/seats/registry.ts';
import { vendorOf } from '../../scripts/lib/seats/vendors.ts';

const recordOf = (key) => loadCatalog([key]).records[0];

test.each(registryKeys())('the record of %s is whole', (key) => {
  const said = expect.any(String);
  expect(recordOf(key)).toMatchObject({
    key,
    display_name: said,
    vendor: said,
    version_pattern: said,
    install: said,
    login: said,
  });
});

test.each([
  ['unexpected status 401 Unauthorized', 'auth', true],
  ['API key not valid. Please pass a valid API key.', 'auth', true],
  ['HTTP 403 Forbidden', 'auth', false],
  ["You've hit your usage limit.", 'quota', true],
  ['You have exhausted your daily quota on this model.', 'quota', true],
  ['Quota exceeded for requests per minute', 'quota', false],
  ['You exceeded your current quota. Please retry in 12s.', 'quota', false],
  ['429 Too Many Requests', 'quota', false],
  ['No provider configured', 'no-provider', false],
  ['The model `gpt-9` does not exist', 'bad-model', false],
  ['Prompt is too long', 'too-large', false],
  ['connect ECONNREFUSED 127.0.0.1:11434', 'daemon-down', false],
  ["error: unexpected argument '--full-auto' found", 'unsupported-version', false],
  ['tokens used: 12,429', undefined, false],
  ['401,200 tokens', undefined, false],
  ['at run (src/db.ts:401:7)', undefined, false],
  ['HTTP 500 Internal Server Error', undefined, false],
])('%s', (line, kind, permanent) => {
  expect([kindOf(line), isPermanent(line)]).toEqual([kind, permanent]);
});

test.each([
  ['openrouter/anthropic/claude-sonnet-4.6', 'anthropic'],
  ['gpt-5.5', 'openai'],
  ['openai/qwen3-coder:30b', 'alibaba'],
  ['deepseek-r1-distill-llama-70b', 'deepseek'],
  ['house-model', undefined],
])('%s is made by %s', (model, vendor) => {
  expect(vendorOf(model)).toBe(vendor);
});

test.each([
  ['claude', ['ANTHROPIC_API_KEY', 'CLAUDE_CODE_OAUTH_TOKEN']],
  ['codex', ['OPENAI_API_KEY']],
  ['copilot', ['GITHUB_TOKEN']],
  ['opencode', ['ANTHROPIC_API_KEY', 'OPENAI_API_KEY']],
])('%s sees only its own secrets', (key, own) => {
  const plain = ['PATH', 'HTTPS_PROXY', 'GIT_CONFIG_KEY_0'];
  const secrets = ['ANTHROPIC_API_KEY', 'CLAUDE_CODE_OAUTH_TOKEN', 'OPENAI_API_KEY', 'GITHUB_TOKEN', 'DB_PASSWORD'];
  const hosts = ['CLAUDE_CODE_SESSION_ACCESS_TOKEN', 'CLAUDECODE', 'GIT_DIR'];
  const env = Object.fromEntries([...plain, ...secrets, ...hosts].map((name) => [name, 'x']));
  expect(Object.keys(seatEnvironment(recordOf(key), env))).toEqual([...plain, ...own, 'NO_COLOR', 'CONCLAVE_SEAT']);
});

test('a field named after a list is repeated, and paths stay valid JSON', () => {
  const filled = render({ '{readable}/*': 'allow' }, { readable: ['C:\\a "b"', '/{readable}'] });
  expect(JSON.parse(filled)).toEqual({ 'C:\\a "b"/*': 'allow', '/{readable}/*': 'allow' });
});

test('an answer in pieces is what follows the last tool, and lines that are no events are passed over', () => {
  const reader = new EventReader(recordOf('gemini').events);
  const piece = (content) => JSON.stringify({ type: 'message', role: 'assistant', content });
  const lines = [piece('Looking.'), '{"type":"tool_result"}', 'Loaded', '{"torn', '[null]', piece('SQL'), piece('ite')];
  for (const line of lines) reader.read(line);
  expect(reader.answer).toBe('SQLite');
});

const jsonLines = (...events) => events.map((event) => JSON.stringify(event)).join('\n');
const piSays = (text, stopReason, errorMessage) => ({
  type: 'message_end',
  message: { role: 'assistant', content: [{ text }], stopReason, errorMessage },
});
const AIDER = 'Aider v0.86.2\nRepo-map: disabled\n\n';
const FORGE = '● [10:00:00] Initialize 1f\n';

test.each([
  ['forge', `${FORGE}● [10:00:01] ERROR: 503\nSQLite\n● [10:00:09] Finished 1f\n`, '', { text: 'SQLite' }],
  ['forge', `${FORGE}SQL`, '● [10:00:01] ERROR: POST failed\n    Caused by: 401 Unauthorized\n', { kind: 'auth' }],
  ['forge', FORGE, '', { kind: 'empty' }],
  ['pi', jsonLines(piSays('SQL', 'error', 'Stream ended')), '', { kind: 'error' }],
  ['pi', jsonLines(piSays('SQL', 'error', '503'), piSays('SQLite', 'stop')), '', { text: 'SQLite' }],
  ['aider', `${AIDER}litellm.AuthenticationError: Bad key\nCheck it.\n`, '', { kind: 'auth' }],
  [
    'aider',
    `${AIDER}litellm.APIError: It means this.\n\nTokens: 1k sent, 9 received.\n`,
    '',
    { text: 'litellm.APIError: It means this.' },
  ],
  [
    'grok-community',
    jsonLines({ role: 'user', content: 'Which?' }, { role: 'assistant', content: 'SQLite' }),
    '',
    { text: 'SQLite' },
  ],
  [
    'grok-community',
    jsonLines({ role: 'assistant', content: 'Sorry, I encountered an error: 400' }),
    '',
    { kind: 'error' },
  ],
  [
    'openhands',
    `${jsonLines({ source: 'agent', action: { message: 'SQLite' } })}\n│ SQLite │\n`,
    '',
    { text: 'SQLite' },
  ],
  ['kimi', 'kimi-cli is no longer maintained. Please use the new one.\n', '', { ok: false }],
])('%s exits 0 after %j %j: %j', (key, stdout, stderr, expected) => {
  const record = recordOf(key);
  const watcher = new OutputWatcher(record.events, 'Which?');
  watcher.onStdout(Buffer.from(stdout));
  watcher.finish();
  expect(cliReply(record, { ended: 'exited', code: 0, stdout, stderr }, watcher, {})).toMatchObject(expected);
});

test('lines come out whole however a stream is cut, and overlong ones not at all', () => {
  const line = fc.string({ unit: 'grapheme', minLength: 1 });
  fc.assert(
    fc.property(fc.array(line), fc.integer({ min: 1, max: 9 }), (lines, size) => {
      const seen = [];
      const splitter = lineSplitter(20, (each) => seen.push(each));
      const bytes = Buffer.from(lines.join('\n'));
      for (let at = 0; at < bytes.length; at += size) splitter.add(bytes.subarray(at, at + size));
      splitter.flush();
      expect(seen).toEqual(lines.filter((each) => Buffer.byteLength(each) <= 20));
    }),
  );
});
