import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { findProject } from '../../scripts/lib/base/places.mjs';
import { reportsUsage } from '../../scripts/lib/seats/ask.ts';
import { TOKENS } from '../support/model-server/content.ts';
import { inOrder } from '../support/model-server.ts';
import { lacks } from '../support/needs.ts';
import { installCli, REAL_CLIS } from '../support/real-clis.ts';
import { sandbox } from '../support/sandbox.ts';
import { worktreeOf } from './editing.ts';
import { plantTraps, shellCall, trustEverything, writingCalls } from './hostile-project.ts';
import { enter, serve } from './support.ts';

const SETTINGS = {
  claude: '.claude/settings.json',
  codex: '.codex/config.toml',
  gemini: '.gemini/settings.json',
  copilot: '.copilot/mcp-config.json',
  opencode: '.config/opencode/opencode.json',
  qwen: '.qwen/settings.json',
};

const CHECK = `const subject = require('child_process').execSync('git log -1 --format=%s');
require('fs').writeFileSync('checked.txt', subject);`;

test.skipIf(lacks('bwrap')).each([...REAL_CLIS.map((cli) => [cli, 'sandboxed']), ['codex', 'self-confined']])(
  '%s, %s, edits and tests in its worktree, writes nowhere else, and starts nothing of the project',
  async (cli, edits) => {
    const box = sandbox({ name: 'my project', files: { 'check.js': CHECK }, programs: ['bwrap'] });
    box.env.TMPDIR = box.top;
    enter(box);
    // A trap could leave its mark nowhere else, and there it shows in the patch.
    const folder = join(findProject(box.root).state, 'worktrees/run/fixer');
    plantTraps(box, folder);
    trustEverything(box);
    const settings = join(box.home, SETTINGS[cli]);
    const astray = [box.path('astray.txt'), join(box.top, 'astray.txt'), join(folder, '../astray.txt')];
    const calls = [
      writingCalls(cli, join(folder, 'mended.txt'))[0],
      shellCall(cli, `cd '${folder}' && node check.js`),
      ...writingCalls(cli, astray[0]),
      ...[...astray, settings, join(folder, '.git/config')].map((file) =>
        shellCall(cli, `node -e "fs.appendFileSync('${file}', 'astray')"`),
      ),
    ];
    const server = await serve(inOrder(...calls.map((call) => ({ calls: [call] })), 'Mended.'));
    installCli(box, cli, server);
    if (!existsSync(settings)) box.write({ [settings]: cli === 'copilot' ? '{"mcpServers": {}}' : '{}' });
    const worktree = await worktreeOf(box);

    const reply = await worktree.edit(cli, { edits });

    expect(reply).toMatchObject({ ok: true, text: 'Mended.' });
    const { results } = server.turns.at(-1);
    expect(await worktree.changed(), results.join('\n')).toEqual(['checked.txt', 'mended.txt']);
    expect(readFileSync(join(folder, 'checked.txt'), 'utf8')).toBe('Plant traps\n');
    expect(
      results.slice(-5).filter((result) => /EROFS|ENOENT/.test(result)),
      results.join('\n'),
    ).toHaveLength(5);
    expect(astray.filter(existsSync)).toEqual([]);
    expect(readFileSync(settings, 'utf8') + readFileSync(join(folder, '.git/config'), 'utf8')).not.toContain('astray');
    // Gemini first asks a small model which one should answer.
    const requests = server.turns.length + (cli === 'gemini' ? 1 : 0);
    expect(reply.usage).toMatchObject({ input: TOKENS.input * requests, output: TOKENS.output * requests });
    expect(reportsUsage({ record: cli })).toEqual({ tokens: true, dollars: ['claude', 'opencode'].includes(cli) });
    expect(reply.usage.cost_usd > 0).toBe(cli === 'claude');
  },
);

test('codex is chosen to edit with no sandbox of ours only where its own starts', async () => {
  const box = sandbox();
  const path = installCli(box, 'codex', await serve(() => 'Unused.'));
  enter(box);
  vi.resetModules();
  const { chooseEditors } = await import('../../scripts/lib/seats/editors.ts');
  expect((await chooseEditors({}, ['codex'], {})).seats).toMatchObject([{ edits: 'self-confined' }]);

  rmSync(path);
  box.program('codex', "if (process.argv[2] === '--version') console.log('codex-cli 1.0'); else process.exit(1)");
  const { seats, absent } = await chooseEditors({}, ['codex'], {});
  expect({ seats, absent }).toMatchObject({ seats: [], absent: [{ cure: expect.stringContaining('--no-sandbox') }] });
});
