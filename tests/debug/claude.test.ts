// Each skill in the real Claude Code, whose subagents use their real tools on the examples' bugs.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { claudeHost } from '../support/claude-host.ts';
import {
  diagnosis,
  example,
  finding,
  folderOf,
  judging,
  MONEY,
  money,
  PROBLEM,
  player,
  REPRO,
  REPRODUCER,
  SUITE,
  TEST,
  TURNS,
  worktreesOf,
} from './support.ts';

const HALL = 'src/hall.js';
const RUSH = 'When sales open, two customers sometimes get the same seat.';
const RUSH_TEST = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createHall } from '../src/hall.js';

test('two at once', async () => {
  const book = createHall();
  const tickets = await Promise.all(['Ana', 'Ben'].map((name) => book('A1', { name })));
  assert.equal(\`sold \${tickets.filter(Boolean).length}\`, 'sold 1');
});
`;

const writing = (path, content, answer) => async (step) => {
  await step.use('Write', { file_path: join(folderOf(step), path), content });
  return answer;
};

const editing = (path, old_string, new_string, answer) => async (step) => {
  const file_path = join(folderOf(step), path);
  await step.use('Read', { file_path });
  await step.use('Edit', { file_path, old_string, new_string });
  return answer ?? { outcome: 'changed', summary: 'Removed the cause.', files: [file_path] };
};

const PROPOSAL = { reproducer: { command: REPRO, expect: '24\\.98', files: [TEST] }, checks: { suite: SUITE } };
const count = (calls, name) => calls.filter((call) => call.name === name).length;
const promptsOf = ({ prompts }) => prompts.map(({ name, input }) => /mjs"? (\w+)/.exec(input.command)?.[1] ?? name);

test('/debug-loop takes five commands, three subagents and two prompts', async () => {
  const box = example();
  const host = await claudeHost(box, {
    prompt: `/debug-loop ${PROBLEM}`,
    start: `debug-loop - --host <<'EOF'\n${PROBLEM}\nEOF`,
    play: player({
      '/investigator': async (step) => {
        expect(await step.use('Read', { file_path: /\/\S+races\.md/.exec(step.text)[0] })).toContain('# Races');
        return writing(TEST, REPRODUCER, finding(undefined, PROPOSAL))(step);
      },
      approval: true,
      fixer: editing(MONEY, 'trunc', 'round'),
      critic: judging(),
    }),
  });
  expect(host.outputs.at(-1)).toContain('# Fixed');
  expect(box.read(MONEY)).toBe(money.right);
  expect([count(host.calls, 'Bash'), count(host.calls, 'Agent'), host.calls.length]).toEqual([5, 3, 8]);
  expect(promptsOf(host)).toEqual(['approve', 'Edit']);
});

test('/war-room takes nine commands, seven subagents and two prompts, the merge included', async () => {
  const box = example('booking');
  const evidence = [{ path: HALL, line: 8, quote: 'await charge(customer);' }];
  const findings = { findings: [{ finding: 'Both pass the check before either owns the seat.', evidence }] };
  const branches = [
    { claim: 'The payment lies between check and claim', status: 'confirmed', reason: 'The log shows it.', evidence },
    { claim: 'Two halls exist', status: 'pruned', reason: 'One is made.' },
  ];
  const reproducer = { command: 'node --test test/rush.test.js', expect: 'sold 2' };
  const claimFirst = `owners.set(seat, customer.name);
    await charge(customer).catch((error) => {
      owners.delete(seat);
      throw error;
    });`;
  const host = await claudeHost(box, {
    prompt: `/war-room ${RUSH}`,
    start: `war-room - --host --no-seats <<'EOF'\n${RUSH}\nEOF`,
    play: player({
      scout: {
        area: 'The hall.',
        method: 'behaviour',
        look_for: 'One ticket.',
        leave_out: [{ member: 'researcher', why: 'No library.' }],
      },
      'intake/plan': 'go',
      instrumenter: editing(HALL, 'await charge', "console.error('TRACE'); await charge", findings),
      hypothesizer: findings,
      '/reproducer': writing('test/rush.test.js', RUSH_TEST, {
        reproducer,
        checks: { suite: 'node --test --test-reporter=tap' },
      }),
      approval: true,
      'cross-check': {
        ...diagnosis('A seat is claimed only after the payment'),
        plain: 'A seat is sold twice.',
        branches,
      },
      fixer: editing(HALL, 'await charge(customer);\n    owners.set(seat, customer.name);', claimFirst),
      critic: judging(),
    }),
    after: (output, conclave) => conclave(/`conclave (apply \S+)`/.exec(output)[1]),
  });
  expect(host.outputs.at(-1)).toContain('the very tree that was proven');
  expect(await box.exec('node', ['src/rush.js'])).toMatchObject({ stdout: 'Ana has A1\nSold out\n', stderr: '' });
  expect(worktreesOf(box)).toEqual([]);
  expect([count(host.calls, 'Bash'), count(host.calls, 'Agent'), host.calls.length]).toEqual([9, 7, 16]);
  expect(promptsOf(host)).toEqual(['approve', 'apply']);
});

test('/cdo debug takes nine commands, eight subagents and two prompts', async () => {
  const box = example();
  const host = await claudeHost(box, {
    prompt: `/cdo debug ${PROBLEM}`,
    start: `cdo 'debug ${PROBLEM}' --host`,
    play: player({
      ...TURNS,
      '/reproducer': writing(TEST, REPRODUCER, PROPOSAL),
      fixer: editing(MONEY, 'trunc', 'round'),
    }),
  });
  expect(host.outputs.at(-1)).toContain('# Fixed');
  expect([count(host.calls, 'Bash'), count(host.calls, 'Agent')]).toEqual([9, 8]);
  expect(promptsOf(host)).toEqual(['approve', 'Edit']);
});
