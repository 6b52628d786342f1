import { expect, test } from 'vitest';
import { ASK, FILES } from '../council/table.ts';
import { sandbox } from '../support/sandbox.ts';
import { playHost } from '../support/scripted.ts';

const CODEX = { CLAUDECODE: '', CODEX_THREAD_ID: 'thread' };

// A councillor is of the planning tier and has no model of its own. The clerk is of the review tier, and has.
test.each([
  ['', {}, { councillor: null, clerk: 'sonnet' }],
  ['profile: quality', {}, { councillor: 'opus', clerk: 'opus' }],
  ['profile: balanced', {}, { councillor: 'opus', clerk: 'sonnet' }],
  ['profile: budget', {}, { councillor: 'sonnet', clerk: 'haiku' }],
  ['profile: inherit', {}, { councillor: null, clerk: null }],
  ['profile: budget\nroles: { clerk: opus, councillor: inherit }', {}, { councillor: null, clerk: 'opus' }],
  ['profile: quality\nroles: { clerk: small }', CODEX, { councillor: null, clerk: 'small' }],
])('with config %j and host %j, steps are offered with %j', async (config, env, expected) => {
  const box = sandbox({ files: FILES });
  box.write({ '.conclave/config.yaml': config });
  const play = ({ role }) => (role === 'clerk' ? null : { choice: 'sqlite' });

  const { steps } = await playHost(box, [...ASK, '--host', '--yes'], play, { env });

  expect(Object.fromEntries(steps.map(({ role, model }) => [role, model]))).toEqual(expected);
});
