import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { installRoot } from '../../scripts/lib/base/places.mjs';
import { claudeHost } from '../support/claude-host.ts';
import { call, inOrder, modelServer } from '../support/model-server.ts';
import { installCli } from '../support/real-clis.ts';
import { stranger, succeed, VERDICT } from './stranger.ts';

const SKILLS = readdirSync(join(installRoot, 'skills'));
const AS_HOST = '--host --no-subagents --yes';

/** The skill's own rule, for a host that leaves the variable in place. */
const launcherFor = (skillFolder) => `node "${skillFolder}/../../scripts/conclave.mjs"`;

test('Claude Code installs it from a git URL, lists its skills and holds a council', async () => {
  const { box, url, councilText } = await stranger();
  const market = {
    name: 'team',
    owner: { name: 'Test' },
    plugins: [{ name: 'conclave', source: { source: 'url', url } }],
  };
  box.write({ '../market/.claude-plugin/marketplace.json': JSON.stringify(market) });
  installCli(box, 'claude', await modelServer(() => 'Unused.'));
  await succeed(box, ['claude', 'plugin', 'marketplace', 'add', join(box.top, 'market')]);
  await succeed(box, ['claude', 'plugin', 'install', 'conclave@team']);

  const host = await claudeHost(box, {
    plugin: null,
    prompt: '/council Which store?',
    start: `${councilText} --host`,
    play: ({ kind }) => (kind === 'question' ? 'go' : { choice: 'sqlite' }),
  });

  expect(host.text).toContain(`${VERDICT}, 3 of 3`);
  expect(host.calls[0].input.command).toContain(join(box.home, '.claude/plugins'));
  expect(host.prompts).toEqual([]);
  const context = JSON.stringify(host.turns.at(-1).messages);
  expect(SKILLS.filter((skill) => !context.includes(`- conclave:${skill}`))).toEqual([]);
});

test('Codex installs it from a marketplace, lists its skills and holds a council', async () => {
  const { box, source, councilText } = await stranger();
  const skillFile = ({ system }) => {
    const [, root, path] = /conclave:council:.*\(file: (r\d+)(.+)\)/.exec(system);
    return new RegExp(`\`${root}\` = \`(.+)\``).exec(system)[1] + path;
  };
  const run = (turn) => {
    const cmd = `${launcherFor(dirname(skillFile(turn)))} ${councilText} ${AS_HOST}`;
    return call('exec_command', { cmd, login: false, yield_time_ms: 30_000 });
  };
  const server = await modelServer((turn) => {
    const [, running] = /running with session ID (\d+)/.exec(turn.results.at(-1)) ?? [];
    if (running) return call('write_stdin', { session_id: Number(running), chars: '', yield_time_ms: 30_000 });
    return turn.results.length === 0 ? run(turn) : 'Done.';
  });
  installCli(box, 'codex', server);
  await succeed(box, ['codex', 'plugin', 'marketplace', 'add', source]);
  await succeed(box, ['codex', 'plugin', 'add', 'conclave@conclave']);

  const flags = ['--sandbox', 'danger-full-access', '-m', 'scripted', '-c', 'analytics.enabled=false'];
  const output = await succeed(box, ['codex', 'exec', ...flags, 'Council this.']);

  const { system, results } = server.turns.at(-1);
  expect(SKILLS.filter((skill) => !system.includes(`conclave:${skill}`))).toEqual([]);
  expect(results.join('')).toContain(VERDICT);
  expect(output).not.toMatch(/hook.*(fail|error)/i);
  server.close();
});

test('Gemini CLI installs it, lists its skills, holds a council and is reminded of an unfinished run', async () => {
  const { box, source, council, councilText } = await stranger();
  const run = ({ results }) => {
    const skillFolder = /^(\/.+\/skills\/council)\/$/m.exec(results[0])[1];
    return call('run_shell_command', { command: `${launcherFor(skillFolder)} ${councilText} ${AS_HOST}` });
  };
  const server = await modelServer(inOrder(call('activate_skill', { name: 'council' }), run, 'Done.'));
  installCli(box, 'gemini', server);
  Object.assign(box.env, { GEMINI_CLI_TRUST_WORKSPACE: 'true', GEMINI_CLI_NO_RELAUNCH: 'true', NO_BROWSER: 'true' });
  await succeed(box, ['gemini', 'extensions', 'install', source, '--consent']);
  const unfinished = (await box.exec('node', [join(source, 'scripts/conclave.mjs'), ...council, '--host', '--json']))
    .json;

  const output = await succeed(box, ['gemini', '--yolo', '-m', 'scripted', '-p', 'Council this.']);

  const { system, prompt, results } = server.turns.at(-1);
  expect(SKILLS.filter((skill) => !system.includes(`<name>${skill}</name>`))).toEqual([]);
  expect(results[1]).toContain(VERDICT);
  expect(prompt).toContain(`next ${unfinished.run}`);
  expect(output).not.toMatch(/hook/i);
  server.close();
});
