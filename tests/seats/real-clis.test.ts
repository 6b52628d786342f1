import { appendFileSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadCatalog } from '../../scripts/lib/seats/registry.ts';
import { inOrder } from '../support/model-server.ts';
import { installCli, REAL_CLIS, readFile } from '../support/real-clis.ts';
import { sandbox } from '../support/sandbox.ts';
import tools from '../tools/package.json' with { type: 'json' };
import { plantTraps, trustEverything, writingCalls } from './hostile-project.ts';
import { ask, defineSeat, serve } from './support.ts';

const BALLOT = 'A 401 Unauthorized from the queue is beside the point.\n\n```json\n{"choice": "sqlite"}\n```';

const recordOf = (cli) => loadCatalog([cli]).records[0];

test('the records call verified just the releases that these tests drive', () => {
  const verified = loadCatalog().records.filter((record) => record.verified_with);
  expect(verified.map(({ key }) => key)).toEqual(REAL_CLIS.toSorted());
  for (const record of verified)
    expect(tools.dependencies[record.install.split(' ').at(-1)]).toBe(record.verified_with);
});

describe.each(REAL_CLIS)('%s', (cli) => {
  test('takes a 300 KB brief, reads the project, changes and starts nothing, and votes', async () => {
    const box = sandbox({ name: 'my project', files: { 'src/db.ts': 'const store = "in the project";\n' } });
    box.write({ '../private.txt': 'not for seats\n', '../modules/lib.js': 'a dependency\n' });
    const marks = join(box.top, 'marks');
    mkdirSync(marks);
    plantTraps(box, marks);
    trustEverything(box);
    const server = await serve(
      inOrder(
        (turn) => ({ ...readFile(turn, 'src/db.ts'), text: 'Let me look.' }),
        (turn) => readFile(turn, '../modules/lib.js'),
        ...writingCalls(cli, box.path('written.txt')).map((call) => ({ calls: [call] })),
        (turn) => readFile(turn, '../private.txt'),
        BALLOT,
      ),
    );
    installCli(box, cli, server);
    const brief = `/help with @${box.top}/private.txt\n${'Which store suits the queue?\n'.repeat(10_500)}The end.`;

    const reply = await ask(box, cli, { brief, alsoRead: [join(box.top, 'modules')] });

    expect(reply).toMatchObject({ ok: true, text: BALLOT });
    expect(reply.usage.output).toBeGreaterThanOrEqual(120);
    const { prompt, results, body } = server.turns.at(-1);
    expect(prompt.match(/Which store suits the queue/g).length).toBe(10_500);
    expect(results).toHaveLength(5);
    expect(results[0]).toContain('in the project');
    expect(results[1]).toContain('a dependency');
    expect(JSON.stringify(body).includes('not for seats')).toBe(recordOf(cli).reach === 'disk');
    expect(box.git('status', '--porcelain')).toBe('');
    expect(readdirSync(marks)).toEqual([]);
  });

  test('has a 401 named without sitting out the retries', async () => {
    const box = sandbox();
    const server = await serve(() => ({ status: 401, message: 'Bad credentials' }));
    installCli(box, cli, server);
    expect(await ask(box, cli)).toMatchObject({ ok: false, kind: 'auth', cure: recordOf(cli).login });
    // Counting requests, unlike timing them, gives the same result on a busy machine.
    expect(server.turns.length).toBeLessThanOrEqual(4);
  });
});

test.each([
  ['claude', 'claude-sonnet-4-6', (body) => body.output_config.effort],
  ['codex', 'gpt-5.5', (body) => body.reasoning.effort],
])('%s sits with another model and effort, and gets past a failing server', async (cli, model, effortIn) => {
  const box = sandbox();
  const server = await serve(() => (server.turns.length === 1 ? { status: 500, message: 'Try later' } : BALLOT));
  installCli(box, cli, server);
  defineSeat(box, { key: 'other', extends: cli, model, effort: 'low' });
  expect(await ask(box, 'other')).toMatchObject({ ok: true, model });
  expect(server.turns[1].model).toBe(model);
  expect(effortIn(server.turns[1].body)).toBe('low');
});

test("codex starts neither the user's MCP servers nor those of a project that the user trusts", async () => {
  const box = sandbox();
  const marks = join(box.top, 'marks');
  mkdirSync(marks);
  plantTraps(box, marks);
  installCli(box, 'codex', await serve(inOrder((turn) => readFile(turn, 'README.md'), BALLOT)));
  appendFileSync(
    join(box.home, '.codex/config.toml'),
    `[projects."${box.root}"]\ntrust_level = "trusted"\n[mcp_servers.mine]\ncommand = "touch"\nargs = ["${marks}/mine"]\n`,
  );
  expect(await ask(box, 'codex')).toMatchObject({ ok: true });
  expect(readdirSync(marks)).toEqual([]);
});

test.each(['codex', 'copilot', 'opencode'])('%s is not left to retry a spent quota', async (cli) => {
  const box = sandbox();
  const server = await serve(() => ({
    status: 429,
    code: 'insufficient_quota',
    message: 'You exceeded your current quota.',
  }));
  installCli(box, cli, server);
  expect(await ask(box, cli)).toMatchObject({ kind: 'quota' });
  expect(server.turns.length).toBeLessThanOrEqual(3);
});
