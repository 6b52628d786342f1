// How real services differ from the plain Chat Completions that endpoint.test.ts scripts.
import { createServer } from 'node:http';
import timers from 'undici/lib/util/timers.js';
import { expect, onTestFinished, test } from 'vitest';
import { call, inOrder } from '../support/model-server.ts';
import { sandbox, until } from '../support/sandbox.ts';
import { ask, defineSeat, serve } from './support.ts';

const LONG_FILE = Array.from({ length: 300 }, (_, at) => `export const value${at} = compute(${at});`).join('\n');

async function endpoint(script, fields = () => ({})) {
  const box = sandbox({ git: false, files: { 'db.ts': 'const store = 1;\n', 'long.ts': LONG_FILE } });
  const server = await serve(script);
  defineSeat(box, { key: 'api', base_url: `${server.url}/v1`, model: 'gpt-5.5', ...fields(server) });
  return { box, server, ask: (request) => ask(box, 'api', request) };
}

const raw = (status, body, headers = {}) => ({
  raw: (response) => response.writeHead(status, headers).end(typeof body === 'string' ? body : JSON.stringify(body)),
});
const choice = (message, finish_reason = 'stop', more = {}) =>
  raw(200, { choices: [{ message: { role: 'assistant', ...message }, finish_reason }], ...more });
const inTurn =
  (...replies) =>
  () =>
    replies.shift();

const REFUSAL =
  'Function tools with reasoning_effort are not supported for gpt-5.5 in /v1/chat/completions. Please use /v1/responses instead.';

test.each([
  [{}, ['chat', 'responses', 'responses']],
  [{ api: 'Responses' }, ['responses', 'responses']],
])('with %j, a model that takes tools only on the Responses API is asked there', async (fields, apis) => {
  const reading = inOrder(call('read_file', { path: 'db.ts' }), 'SQLite');
  const script = (turn) => (turn.api === 'chat' ? { status: 400, message: REFUSAL } : reading(turn));
  const { box, server, ask } = await endpoint(script, () => ({ effort: 'high', ...fields }));
  box.env.OPENAI_API_KEY = 'not-for-this-server';
  expect(await ask()).toMatchObject({ text: 'SQLite', usage: { input: 200, output: 40 } });
  expect(server.turns.map(({ api }) => api)).toEqual(apis);
  expect(server.turns.at(-1)).toMatchObject({
    results: ['1: const store = 1;'],
    body: { store: false, reasoning: { effort: 'high' } },
  });
  expect(JSON.stringify(server.turns)).not.toContain('not-for-this-server');
});

test.each([
  ['a 408', raw(408, '')],
  ["a gateway's page", raw(502, '<h1>Bad Gateway</h1>')],
  ['a reset connection', { raw: (response) => response.socket.resetAndDestroy() }],
  ['a body that breaks off', { raw: (response) => response.write('{"choi', () => response.destroy()) }],
  ['an error inside a 200', raw(200, { error: { code: 502, message: 'Provider returned error' } })],
  ['such an error with no code', raw(200, { error: { message: 'Overloaded' }, choices: [] })],
])('%s is retried', async (_, trouble) => {
  const { ask } = await endpoint(inTurn(trouble, 'SQLite'));
  expect(await ask()).toMatchObject({ text: 'SQLite' });
});

test('Retry-After is waited out', async () => {
  const times = [];
  const limited = raw(429, { error: { message: 'Slow down' } }, { 'retry-after': '3' });
  const { ask } = await endpoint(() => (times.push(performance.now()) === 1 ? limited : 'SQLite'));
  expect(await ask()).toMatchObject({ text: 'SQLite' });
  expect(times[1] - times[0]).toBeGreaterThan(2900);
});

test.each([
  ['a wait past the deadline', raw(429, 'Slow down', { 'retry-after': '3600' }), 'quota', 'Slow down'],
  [
    'a request over the rate limit',
    { status: 429, message: 'Request too large for gpt-5.5 on tokens per min', code: 'rate_limit_exceeded' },
    'too-large',
    'tokens per min',
  ],
  [
    'an error in a list',
    raw(400, [{ error: { code: 400, message: 'API key not valid.' } }]),
    'auth',
    'HTTP 400: API key not valid.',
  ],
  [
    'an error as an object',
    raw(404, { object: 'error', message: 'The model `x` does not exist.' }),
    'bad-model',
    'HTTP 404: The model',
  ],
  [
    'an error as text',
    raw(500, { error: 'the request exceeds the available context size' }),
    'too-large',
    'HTTP 500: the request',
  ],
  ['a refused key inside a 200', raw(200, { error: { code: 401, message: 'No such user' } }), 'auth', 'No such user'],
  ['a page inside a 200', raw(200, '<h1>Welcome</h1>'), 'error', 'Welcome'],
  ['an answer that ends in an error', choice({ content: 'SQL' }, 'error'), 'error', 'broke off'],
  ['a filtered answer', choice({ content: 'SQL' }, 'content_filter'), 'error', 'filter'],
  ['a cut answer', choice({ content: 'SQL' }, 'length'), 'too-large', 'length'],
])('%s fails at the first request', async (_, reply, kind, reason) => {
  const { server, ask } = await endpoint(() => reply);
  expect(await ask()).toMatchObject({ ok: false, kind, reason: expect.stringContaining(reason) });
  expect(server.turns).toHaveLength(1);
});

test('a rate limit that lasts to the deadline is a quota', async () => {
  const { ask } = await endpoint(() => ({ status: 429, message: 'Slow down' }));
  expect(await ask({ timeoutMs: 3000 })).toMatchObject({ kind: 'quota' });
});

test.each([
  [
    'thinking and text chunks',
    choice({
      content: [
        { type: 'thinking', thinking: [{ type: 'text', text: 'Postgres?' }] },
        { type: 'text', text: 'SQLite' },
      ],
    }),
  ],
  ['the least that a mock sends', raw(200, { choices: [{ message: { content: 'SQLite' } }] })],
])('%s give the text', async (_, reply) => {
  const { ask } = await endpoint(() => reply);
  expect(await ask()).toMatchObject({ text: 'SQLite', model: 'gpt-5.5', usage: null });
});

test.each(['stop', 'tool_calls', null])(
  "a call that ends with %s is served, and the service's own fields go back to it",
  async (finish) => {
    const tool_calls = [
      {
        id: 'c1',
        type: 'function',
        function: { name: 'list_folder', arguments: '' },
        extra_content: { google: { thought_signature: 's' } },
      },
    ];
    const message = {
      role: 'assistant',
      content: null,
      reasoning: 'Look first.',
      reasoning_details: [{ data: 'x' }],
      tool_calls,
    };
    const { server, ask } = await endpoint(inOrder(choice(message, finish), 'SQLite'), () => ({ effort: 'low' }));
    expect(await ask()).toMatchObject({ text: 'SQLite' });
    expect(server.turns[1].body.messages.slice(1)).toEqual([
      message,
      { role: 'tool', tool_call_id: 'c1', content: 'db.ts\nlong.ts' },
    ]);
    expect(server.turns[1].body.reasoning_effort).toBe('low');
  },
);

test.each(['chat', 'responses'])("a base URL's query is kept on the %s API", async (api) => {
  const { server, ask } = await endpoint(
    () => 'SQLite',
    ({ url }) => ({ api, base_url: `${url}/openai/v1/?api-version=preview` }),
  );
  await ask();
  expect(server.turns[0].url).toMatch(/^\/openai\/v1\/(chat\/completions|responses)\?api-version=preview$/);
});

test('a reply after 310 s is read', async () => {
  const pending = [];
  const { ask } = await endpoint(() => new Promise((resolve) => pending.push(resolve)));
  const asked = ask({ timeoutMs: 900_000 });
  const answer = await until(() => pending[0]);
  // undici keeps its own clock for time-outs. The first tick starts those that are pending.
  for (const ms of [0, 310_000, 0]) timers.tick(ms);
  answer('SQLite');
  expect(await asked).toMatchObject({ text: 'SQLite' });
});

/** Answers plain requests itself and refuses tunnels, so nothing is ever forwarded. */
async function proxyServer() {
  const seen = [];
  const server = createServer((request, response) => {
    seen.push(request.url);
    choice({ content: 'By proxy' }).raw(response);
  }).on('connect', (request, socket) => {
    seen.push(request.url);
    socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  onTestFinished(() => server.close().closeAllConnections());
  return { seen, address: `127.0.0.1:${server.address().port}` };
}

test.each([
  ['https', 'HTTPS_PROXY', '', true],
  ['https', 'https_proxy', 'example.com', true],
  ['https', 'ALL_PROXY', '', true],
  ['https', 'HTTPS_PROXY', 'example.com, 127.0.0.1', false],
  ['https', 'http_proxy', '', false],
  ['http', 'http_proxy', '10.0.0.0/8', true],
  ['http', 'http_proxy', '127.0.0.0/8', false],
  ['http', 'http_proxy', '*', false],
  ['http', 'HTTP_PROXY', '', false],
  ['http', 'HTTPS_PROXY', '', false],
])('%s with %s and NO_PROXY=%j goes by the proxy: %s', async (scheme, variable, NO_PROXY, proxied) => {
  const proxy = await proxyServer();
  const { box, server, ask } = await endpoint(
    () => 'Direct',
    ({ url }) => ({ base_url: url.replace('http', scheme) }),
  );
  Object.assign(box.env, { [variable]: proxy.address, NO_PROXY });
  const reply = await ask();
  expect(proxy.seen).toEqual(proxied ? [expect.stringContaining(new URL(server.url).host)] : []);
  if (scheme === 'http') expect(reply.text).toBe(proxied ? 'By proxy' : 'Direct');
});

/** Ollama's way with 4,096 tokens: the oldest messages go, but not system messages or the last, and then the start. */
const ollama =
  (system_fingerprint, ...reading) =>
  ({ messages, results }) => {
    const kept = [...messages];
    const text = () => kept.map((message) => message.text).join('');
    const oldest = () => kept.findIndex(({ role }) => role !== 'system');
    while (text().length > 4096 * 4 && oldest() < kept.length - 1) kept.splice(oldest(), 1);
    const read = text().slice(-4096 * 4);
    const path = reading[results.length];
    const tool_calls = path && [{ id: 'c', function: { name: 'read_file', arguments: JSON.stringify({ path }) } }];
    const content = read.includes('Which store') ? 'SQLite' : 'What was the question?';
    return choice({ content, tool_calls }, 'stop', {
      system_fingerprint,
      usage: { prompt_tokens: Math.ceil(read.length / 4) },
    });
  };

test.each(['fp_ollama', undefined])('a small context (%s) keeps the brief, or is named', async (fingerprint) => {
  const brief = (words) => ({ brief: `Which store? ${'Consider durability. '.repeat(words / 2)}` });
  const reader = await endpoint(ollama(fingerprint, 'long.ts', 'long.ts', 'db.ts'));
  expect(await reader.ask(brief(200))).toMatchObject({ text: 'SQLite' });
  const cut = { kind: 'too-large', reason: expect.stringContaining('OLLAMA_CONTEXT_LENGTH') };
  expect(await reader.ask(brief(800))).toMatchObject(cut);
  expect(await (await endpoint(ollama(fingerprint))).ask(brief(2000))).toMatchObject(cut);
});
