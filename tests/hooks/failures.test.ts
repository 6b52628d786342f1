import { join } from 'node:path';
import { expect, test } from 'vitest';
import { installRoot } from '../../scripts/lib/base/places.mjs';
import { call, inOrder, modelServer } from '../support/model-server.ts';
import { installCli } from '../support/real-clis.ts';
import { sandbox } from '../support/sandbox.ts';
import { hook } from './support.ts';

const failing = (error, command = 'npm test') => [
  'PostToolUseFailure',
  { tool_input: { command }, error: `Exit code 1\n${error}` },
];
const printing = (stdout, command = 'npm test') => [
  'PostToolUse',
  { tool_input: { command }, tool_response: { stdout, stderr: '' } },
];
const thrice = (make) => [1, 2, 3].map(make);
const TOTAL = failing('not ok 1 - adds the total');

/** What the host is told after each command. */
async function told(commands, box = sandbox({ git: false })) {
  const said = [];
  for (const [name, fields] of commands) {
    said.push((await hook(box, name, { tool_name: 'Bash', ...fields }))?.hookSpecificOutput.additionalContext);
  }
  return said;
}

test.each([
  ['a test, once', [TOTAL, TOTAL, printing('', 'ls'), TOTAL, TOTAL, TOTAL], [3]],
  [
    'a test whose time and colours vary',
    thrice((n) => failing(`\x1b[31m✖ adds (${n}.5ms)\x1b[0m`, `node --test ${n}`)),
    [2],
  ],
  ['a test behind a pipe', thrice(() => printing('FAILED tests/a.py::test_total - assert', 'pytest | tail')), [2]],
  ['an error', thrice((n) => failing(`app.js:${n}\nTypeError: cart is undefined`, 'node app.js')), [2]],
  ['different tests', ['a', 'b', 'c'].map((name) => failing(`--- FAIL: Test${name}`)), []],
  ['a test that passed in between', [TOTAL, TOTAL, printing('ok 1'), TOTAL], []],
  ['a search that finds nothing', thrice(() => failing('', 'grep x')), []],
  ['a log that is read', thrice(() => printing('FAIL a', 'cat log')), []],
  ["a subagent's failures", thrice(() => [TOTAL[0], { ...TOTAL[1], agent_id: 'a1' }]), []],
])('offers the war room where it should, given %s', async (_, commands, places) => {
  const said = await told(commands);

  expect(said.flatMap((text, at) => (text?.includes('only on their yes') ? at : []))).toEqual(places);
});

test.each([
  ['war_room: off\n', '', undefined],
  ['war_room: off\n', '\uFEFFWar-Room: "Auto" # ours\r\n', expect.stringContaining('use the conclave:war-room skill')],
  ['', Buffer.from('\uFEFFwar_room: off', 'utf16le'), undefined],
  ['# war_room: off\n', '', expect.stringContaining('only on their yes')],
])("follows the user's %j under the project's %j", async (user, project, expected) => {
  const box = sandbox({ git: false });
  box.write({ [join(box.home, '.config/conclave/config.yaml')]: user, '.conclave/config.yaml': project });

  expect((await told([TOTAL, TOTAL, TOTAL], box))[2]).toEqual(expected);
});

test('the real Claude Code hears the offer after the third failure', async () => {
  const box = sandbox({ files: { 'app.js': 'throw new TypeError("cart is undefined");' } });
  const server = await modelServer(inOrder(...thrice(() => call('Bash', { command: 'node app.js' })), 'Done.'));
  const flags = ['--plugin-dir', installRoot, '--permission-mode', 'manual', '--allowedTools', 'Bash(node *)'];
  const env = { CLAUDE_CODE_TMPDIR: box.env.TMPDIR, XDG_RUNTIME_DIR: box.env.TMPDIR };

  await box.exec(installCli(box, 'claude', server), ['-p', 'Run it.', ...flags], { env });

  const heard = server.turns.map(({ messages }) => JSON.stringify(messages).includes('only on their yes'));
  expect(heard.slice(-2)).toEqual([false, true]);
});
