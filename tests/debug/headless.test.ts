import { describe, expect, test } from 'vitest';
import { invoice } from '../fix/support.ts';
import { lacks } from '../support/needs.ts';
import { addSeat } from '../support/scripted.ts';
import { finding, MONEY, money, PROBLEM, REPRO, REPRODUCER, SUITE, TEAM, TEST, TURNS, worktreesOf } from './support.ts';

/** Takes any role. It knows its task by the shape of the answer that the brief asks for. */
const playing = ({ brief, role, data: { files, answers } }) => {
  const write = (path) => require('node:fs').writeFileSync(path, files[path]);
  if (role === 'fixer') return write('src/money.js') ?? 'I rounded it.';
  if (role === 'critic') {
    const topics = /"topic": (.*),/.exec(brief)[1].match(/\w+/g);
    return { findings: topics.map((topic) => ({ topic, result: 'ok', note: 'So it is.' })) };
  }
  if (brief.includes('"why_no_reproducer"')) write('test/cents.test.js');
  return Object.entries(answers).find(([field]) =>
    brief.slice(brief.indexOf('## Your answer')).includes(`"${field}"`),
  )[1];
};

function team(box, checks = {}) {
  const proposal = {
    reproducer: { command: REPRO, expect: '24\\.98', files: [TEST] },
    checks: { suite: SUITE, ...checks },
  };
  const answers = {
    cause_lies: { ...finding(), ...proposal },
    why_no_reproducer: proposal,
    look_for: TEAM.scout,
    agreements: TEAM['cross-check'],
    smallest_case: TURNS['/isolate-'],
    steps: TURNS['/trace-'],
    hypotheses: TURNS['/hypothesize-'],
    verdicts: TURNS['/verify-'],
    findings: TEAM.hypothesizer,
  };
  const data = { answers, files: { [MONEY]: money.right, [TEST]: REPRODUCER } };
  return ['a', 'b'].map((key) => addSeat(box, key, playing, { data, edit_args: [] }));
}

const rolesOf = (seat) => seat.briefs().map((brief) => /brief: (.*)/.exec(brief)[1]);
const headless = (box, ...args) => box.conclave([...args, '--headless', '--seats', 'a,b', '--json']);

describe.skipIf(lacks('bwrap'))('with --headless', () => {
  test("the loop is played by seats, in the sandbox, with another vendor's critic", async () => {
    const box = invoice(null);
    const astray = `touch ${box.top}/astray; true`;
    const [a, b] = team(box, { lint: astray, related: astray, setup: 'false' });
    const run = await headless(box, 'debug-loop', PROBLEM);
    expect(run).toMatchObject({ code: 0, json: { outcome: 'fixed', files: [MONEY, TEST] } });
    expect([rolesOf(a), rolesOf(b)]).toEqual([['investigator', 'fixer'], ['critic']]);
    expect([box.read(MONEY), box.read(TEST)]).toEqual([money.right, REPRODUCER]);
    expect([box.exists('../astray'), worktreesOf(box)]).toEqual([false, []]);
  });

  test('the war room leaves a fix to apply', async () => {
    const box = invoice(null);
    const [, b] = team(box);
    expect((await headless(box, 'war-room', PROBLEM)).json.outcome).toBe('fixed');
    expect([rolesOf(b), box.read(MONEY)]).toEqual([['analyst', 'critic'], money.buggy]);
    expect((await box.conclave(['apply', 'last', '--json'])).json.proof_holds).toBe(true);
  });

  test('cdo debug takes its seven turns', async () => {
    const box = invoice(null);
    team(box);
    const { json } = await headless(box, 'cdo', `debug ${PROBLEM}`);
    expect([json.outcome, box.read(MONEY)]).toEqual(['fixed', money.right]);
  });
});

test('with --headless and no sandbox, an unattended run exits 3 before any call', async () => {
  const box = invoice(null, { sandboxed: false });
  team(box);
  const run = await headless(box, 'debug-loop', PROBLEM);
  expect(run).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('--no-sandbox'),
    json: { usage: { calls: 0 } },
  });
});
