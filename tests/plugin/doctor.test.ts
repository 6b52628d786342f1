import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { test as anywhere, expect } from 'vitest';
import { lacks } from '../support/needs.ts';
import { sandbox } from '../support/sandbox.ts';
import { addSeat } from '../support/scripted.ts';

// Without bubblewrap no machine is sound.
const test = anywhere.skipIf(lacks('bwrap'));

async function doctor(spoil, ...flags) {
  const box = sandbox({ programs: ['bwrap'] });
  addSeat(box, 'one', 'Unused.');
  spoil(box);
  const { code, json } = await box.conclave(['doctor', '--json', ...flags]);
  return { code, checks: json.checks, troubles: json.checks.filter(({ status }) => status !== 'ok') };
}

const replace = (box, program, source) => {
  rmSync(join(box.bin, program));
  if (source) box.program(program, source);
};
const claudeSettings = (box, settings) =>
  box.write({ [join(box.home, '.claude/settings.json')]: JSON.stringify(settings) });

test('a sound machine passes every check', async () => {
  const { code, checks, troubles } = await doctor(() => {}, '--probe');

  expect({ code, troubles }).toEqual({ code: 0, troubles: [] });
  expect(checks.map(({ check }) => check)).toEqual([
    'node',
    'git',
    'dependencies',
    'folders',
    'config',
    'seats',
    'hooks',
    'sandbox',
  ]);
});

/** Takes bubblewrap's arguments, and confines nothing. */
const SHAM = `const args = process.argv.slice(2);
const [file, ...rest] = args.slice(args.indexOf('--') + 1);
require('child_process').spawnSync(file, rest, { cwd: args[args.indexOf('--chdir') + 1], stdio: 'inherit' });`;

test.each([
  ['bwrap is not on the PATH', undefined],
  ['let a canary read, write, and connect', SHAM],
  ['could not run a canary (it said nothing)', 'process.exit(0)'],
  ['No permissions', "console.error('bwrap: No permissions to create new namespace'); process.exit(1)"],
])('there is no sandbox where %s', async (reason, source) => {
  const { code, troubles } = await doctor((box) => replace(box, 'bwrap', source));

  expect(code).toBe(0);
  expect(troubles).toMatchObject([{ check: 'sandbox', status: 'warning', detail: expect.stringContaining(reason) }]);
});

test.each([
  ['git', 'fault', 'Install git 2.32', (box) => replace(box, 'git')],
  ['git', 'fault', 'Install git 2.32', (box) => replace(box, 'git', "console.log('git version 2.9.5')")],
  ['folders', 'fault', 'Move it aside', (box) => box.write({ [join(box.home, '.local')]: '' })],
  ['config', 'fault', 'profile, roles', (box) => box.write({ '.conclave/config.yaml': 'profil: budget' })],
  ['config', 'warning', 'councillor', (box) => box.write({ '.conclave/config.yaml': 'roles: { counsellor: opus }' })],
  ['seats', 'warning', 'npm install', (box) => rmSync(join(box.home, '.config'), { recursive: true })],
  ['hooks', 'warning', 'disableAllHooks', (box) => claudeSettings(box, { disableAllHooks: true })],
  [
    'hooks',
    'warning',
    'plugin enable conclave@x',
    (box) => claudeSettings(box, { enabledPlugins: { 'conclave@x': false } }),
  ],
])('finds a %s %s, and says "%s"', async (check, status, cure, spoil) => {
  const { code, troubles } = await doctor(spoil);

  expect(troubles).toMatchObject([{ check, status, cure: expect.stringContaining(cure) }]);
  expect(code).toBe(status === 'fault' ? 1 : 0);
});
