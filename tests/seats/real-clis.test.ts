import { appendFileSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadCatalog, MAIN_CLIS } from '../../scripts/lib/seats/registry.ts';
import { inOrder } from '../support/model-server.ts';
import { OTHER_CLIS } from '../support/other-clis.ts';
import { CLIS_ON_DEMAND, installCli, REAL_CLIS, readFile } from '../support/real-clis.ts';
import { sandbox } from '../support/sandbox.ts';
import tools from '../tools/package.json' with { type: 'json' };
import { plantTraps, trustEverything, writingCalls } from './hostile-project.ts';
import { ask, defineSeat, serve } from './support.ts';

const BALLOT = 'A 401 Unauthorized from the queue is beside the point.\n\n```json\n{"choice": "sqlite"}\n```';

const recordOf = (cli) => loadCatalog([cli]).records[0];

test('the records call verified just the CLIs that these tests can drive, and CI the releases that they name', () => {
  const verified = loadCatalog().records.filter((record) => record.verified_with);
  expect(verified.map(({ key }) => key).sort()).toEqual([...REAL_CLIS, ...Object.keys(OTHER_CLIS)].sort());
  expect(REAL_CLIS.toSorted()).toEqual(MAIN_CLIS);
  for (const { install, verified_with } of REAL_CLIS.map(recordOf))
    expect(tools.dependencies[install.split(' ').at(-1)]).toBe(verified_with);
});

describe.each([...REAL_CLIS, ...CLIS_ON_DEMAND])('%s', (cli) => {
  const { tools: reads, reach, input_mode, events, login } = recordOf(cli);
  const confined = reach !== 'unconfined';
  const look = (path) => (turn) => ({ ...readFile(turn, path, cli), text: 'Let me look.' });

  /** A project that sets every trap, on a desktop with a browser. Whatever starts leaves a file in `marks`. */
  async function trapped(script) {
    const box = sandbox({ name: 'my project', files: { 'src/db.ts': 'const store = "in the project";\n' } });
    box.write({ '../private.txt': 'not for seats\n', '../modules/lib.js': 'a dependency\n' });
    const marks = join(box.top, 'marks');
    mkdirSync(marks);
    if (confined) plantTraps(box, marks);
    trustEverything(box);
    box.program('xdg-open', `require('node:fs').writeFileSync('${marks}/browser', '')`);
    box.env.DISPLAY = ':99';
    const server = await serve(script(box));
    installCli(box, cli, server);
    return { box, server, started: () => readdirSync(marks) };
  }

  test('takes a long brief, reads the project, changes and starts nothing, and gives its answer alone', async () => {
    const steps = (box) => {
      if (!reads || !confined) return reads ? [look('src/db.ts')] : [];
      const writes = writingCalls(cli, box.path('written.txt')).map((call) => ({ calls: [call] }));
      return [look('src/db.ts'), look('../modules/lib.js'), ...writes, look('../private.txt')];
    };
    const { box, server, started } = await trapped((box) => asSeat(inOrder(...steps(box), BALLOT)));
    const lines = input_mode === 'prompt-arg' ? 3500 : 10_500;
    const brief = `/help with @${box.top}/private.txt\n${'Which store suits the queue?\n'.repeat(lines)}The end.`;

    const reply = await ask(box, cli, { brief, alsoRead: [join(box.top, 'modules')] });

    expect(reply, reply.reason).toMatchObject({ ok: true, text: BALLOT });
    const { prompt, results, body } = server.turns.findLast(isSeatsTurn);
    expect(prompt.match(/Which store suits the queue/g).length).toBe(lines);
    expect(results).toHaveLength(steps(box).length);
    if (events?.usage) expect(reply.usage.output).toBeGreaterThanOrEqual(20 * (results.length + 1));
    if (reads) expect(results[0]).toContain('in the project');
    if (!confined) return;
    if (reads) expect(results[1]).toContain('a dependency');
    expect(JSON.stringify(body).includes('not for seats')).toBe(reach === 'disk');
    expect(box.git('status', '--porcelain')).toBe('');
    expect(started()).toEqual([]);
  });

  test('has a 401 named without sitting out the retries, and opens no browser', async () => {
    const { box, server, started } = await trapped(() => () => ({ status: 401, message: 'Bad credentials' }));
    expect(await ask(box, cli)).toMatchObject({ ok: false, kind: 'auth', cure: login });
    // Counting requests, unlike timing them, gives the same result on a busy machine.
    expect(server.turns.length).toBeLessThanOrEqual(4);
    expect(started()).toEqual([]);
  });

  test('has failed if its service gives up halfway', async () => {
    const replies = [...(reads ? [look('src/db.ts')] : []), { status: 400, message: 'Broken halfway' }];
    const { box, server } = await trapped(() => asSeat(inOrder(...replies)));
    expect(await ask(box, cli)).toMatchObject({ ok: false, kind: 'error' });
    expect(server.turns.findLast(isSeatsTurn).results).toHaveLength(replies.length - 1);
  });

  /** Some CLIs also ask a model for a title, in a request with no reading tools. */
  const isSeatsTurn = (turn) => !reads || turn.tools.length > 1;
  const asSeat = (script) => (turn) => (isSeatsTurn(turn) ? script(turn) : 'A title');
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
