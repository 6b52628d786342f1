import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { useTool } from '../../scripts/lib/seats/reading-tools.ts';
import { call, inOrder } from '../support/model-server.ts';
import { sandbox } from '../support/sandbox.ts';
import { ask, defineSeat, serve } from './support.ts';

async function endpoint(script, fields = { api_key_env: 'MY_ROUTER' }) {
  const box = sandbox({ files: { 'src/db.ts': 'const a = 1;\nconst Store = 2;\n' } });
  const server = await serve(script);
  Object.assign(box.env, { MY_ROUTER: 'router-key', OPENAI_API_KEY: 'other-key', OPENAI_ORG_ID: 'other-org' });
  defineSeat(box, { key: 'api', base_url: `${server.url}/v1`, model: 'qwen3', ...fields });
  return { box, server };
}

test('an endpoint lists, searches and reads the project, then answers', async () => {
  const reading = [
    call('list_folder', {}),
    call('search', { text: 'store' }),
    call('read_file', { path: 'src/db.ts', from_line: 2 }),
  ];
  const { box, server } = await endpoint(inOrder(...reading, 'SQLite'));
  expect(await ask(box, 'api')).toMatchObject({ text: 'SQLite', model: 'qwen3', usage: { input: 400, output: 80 } });
  expect(server.turns.at(-1).results).toEqual(['src/', 'src/db.ts:2: const Store = 2;', '2: const Store = 2;']);
  expect(server.turns[0].headers.authorization).toBe('Bearer router-key');
});

test("an endpoint with no key of its own is not sent OpenAI's", async () => {
  const { box, server } = await endpoint(() => 'SQLite', { tools: false });
  box.env.OPENAI_CUSTOM_HEADERS = 'X-Gateway: other-header';
  await ask(box, 'api');
  expect(JSON.stringify(server.turns[0].headers)).not.toContain('other-');
  expect(server.turns[0].tools).toEqual([]);
});

test.each([
  [{ status: 401, message: 'Bad key' }, 'auth'],
  [{ status: 429, message: 'Pay up', code: 'insufficient_quota' }, 'quota'],
  [{ status: 404, message: "model 'qwen3' not found" }, 'bad-model'],
  [{ status: 400, message: 'Too much', code: 'context_length_exceeded' }, 'too-large'],
  ['', 'empty'],
])('%j is %s, at the first request', async (reply, kind) => {
  const { box, server } = await endpoint(() => reply);
  expect(await ask(box, 'api')).toMatchObject({ ok: false, kind });
  expect(server.turns).toHaveLength(1);
});

test('a server that floods is cut off', async () => {
  const { box } = await endpoint(() => 'x'.repeat(20 * 2 ** 20));
  expect(await ask(box, 'api')).toMatchObject({ kind: 'too-large', reason: expect.stringContaining('was stopped') });
});

test('a call of a tool that does not exist is refused, and the model goes on', async () => {
  const { box, server } = await endpoint(inOrder(call('write_file', { path: 'a' }), 'SQLite'));
  expect(await ask(box, 'api')).toMatchObject({ text: 'SQLite' });
  expect(server.turns[1].results).toEqual([expect.stringContaining('There is no tool')]);
});

test('a silent server is a time-out, and a closed one is down', async () => {
  const { box, server } = await endpoint(() => new Promise(() => {}));
  expect(await ask(box, 'api', { timeoutMs: 300 })).toMatchObject({ kind: 'timeout' });
  server.close();
  expect(await ask(box, 'api')).toMatchObject({ kind: 'daemon-down' });
});

test('a model that would read for ever is made to answer', async () => {
  const { box } = await endpoint(({ body }) => (body.tool_choice === 'none' ? 'SQLite' : call('list_folder', {})));
  expect(await ask(box, 'api')).toMatchObject({ text: 'SQLite' });
});

test('no tool leaves the project', async () => {
  const box = sandbox({ git: false });
  box.write({ '../outside/private.txt': 'hidden', '../project-next/private.txt': 'hidden' });
  symlinkSync(box.path('../outside'), box.path('door'));
  symlinkSync(box.path('../outside/private.txt'), box.path('link.txt'));
  const use = (name, input) => useTool(name, input, { folder: box.root });
  const paths = ['..', '../missing', box.path('../project-next/private.txt'), 'door', 'door/private.txt', 'link.txt'];
  for (const name of ['read_file', 'list_folder', 'search']) {
    for (const path of paths) expect(await use(name, { path, text: 'hidden' })).toBe(`${path} is outside the project.`);
  }
  expect(await use('search', { text: 'hidden' })).toBe('[Nothing.]');
  expect(await use('read_file', {})).toContain('Bad arguments');
});
