import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { reportOf } from '../support/report.ts';
import { addSeat, PAUSE, playHost } from '../support/scripted.ts';
import {
  briefOf,
  CITATION,
  eventsOf,
  example,
  fixing,
  folderOf,
  found,
  idsOf,
  judging,
  MONEY,
  money,
  PROBLEM,
  player,
  REPRO,
  REPRODUCER,
  runFile,
  SCOUTING,
  SUITE,
  TEAM,
  TEST,
  withUncommittedWork,
  worktreesOf,
  write,
} from './support.ts';

const without = (...members) => ({ ...SCOUTING, leave_out: members.map((member) => ({ member, why: 'No use.' })) });

const warRoom = (box, script = {}, flags = ['--no-seats']) =>
  playHost(box, ['war-room', PROBLEM, '--host', ...flags], player({ ...TEAM, ...script }));

test('an instrumenter may quote a line that its logging replaced, and its logging too', async () => {
  const logging = "console.error('TRACE of the price');";
  const instrumenter = (step) => {
    write(step, { [MONEY]: `${logging}\n` });
    return { findings: [{ finding: 'Logged 1998.', evidence: [CITATION, { path: MONEY, line: 1, quote: logging }] }] };
  };
  const run = await warRoom(example(), { instrumenter, 'cross-check': PAUSE });
  expect(briefOf(run, 'cross-check/analyst')).toContain(logging);
  expect(briefOf(run, 'cross-check/analyst')).not.toContain('status: not_found');
});

test('a team finds the fix, and apply merges it with its test and without the logging', async () => {
  const box = example();
  const work = withUncommittedWork(box);
  addSeat(box, 'other', found('A theory from outside.'));
  const fixer = async (step) => {
    const account = fixing(money.right, { trade_offs: 'Halves go up.' })(step);
    await box.exec('git', ['commit', '-am', 'Round cents'], { cwd: folderOf(step) });
    return account;
  };
  const critic = judging({}, { caveat: 'Half cents round up.' });
  const scout = { ...SCOUTING, unknowns: ['Since when?'], checks: { build: 'node --check src/cli.js' } };
  const run = await warRoom(box, { scout, 'intake/plan': 'Since Monday.', fixer, critic }, []);

  expect(run).toMatchObject({ code: 0, json: { outcome: 'fixed', files: [MONEY, TEST] } });
  expect(run.steps.flatMap(({ commands }) => (commands ? [commands] : []))).toEqual([
    [REPRO, SUITE, scout.checks.build],
  ]);
  const team = run.steps.filter(({ id, kind }) => id.startsWith('investigate') && kind === 'agent');
  expect(team.map(({ model, text }) => [model, text.includes('Since Monday.')])).toEqual(Array(4).fill(['opus', true]));
  expect(briefOf(run, 'cross-check/analyst')).toMatch(/Logged 1998[\s\S]*A theory from outside/);
  expect(run.notes.join('\n')).toContain('Disputed: Is format right?');
  const { facts, items, sections } = await reportOf(box);
  expect(facts).toMatchObject({ 'Side effects': 'Half cents round up.', 'Still to be searched': '`float cents`' });
  expect(items).toContainEqual(expect.stringMatching(/commits: \w+ Round cents/));
  expect(JSON.stringify([facts, items])).not.toContain('Halves go up');
  expect(Object.values(sections['The change'].facts)).toContain('Halves go up.');
  expect(eventsOf(box)).toEqual(expect.arrayContaining(['issue_found', 'test_passed', 'bug_fixed']));
  expect([box.read(MONEY), box.exists(TEST)]).toEqual([money.buggy, false]);

  for (const _ of ['once', 'again']) {
    const { json } = await box.conclave(['apply', run.run, '--json']);
    expect(json).toMatchObject({ run: run.run, status: 'done', steps: [], merged: true, proof_holds: true });
  }
  expect([box.read(MONEY), box.read(TEST)]).toEqual([money.right, REPRODUCER]);
  expect([work.read(), worktreesOf(box)]).toEqual([work.before, []]);
});

test('a stray edit is reported and left alone, a conflict changes nothing, and other edits are merged', async () => {
  const box = example();
  const hypothesizer = () => box.write({ 'src/cli.js': '// stray\n' }) ?? found('It truncates.');
  const run = await warRoom(box, { scout: without('instrumenter', 'researcher'), hypothesizer });
  expect(run.notes.filter((note) => note.includes('stray edit'))).toHaveLength(1);
  expect((await reportOf(box)).items).toContainEqual(expect.stringMatching(/`src\/cli.js`.*stray edit/));
  expect(run.json.files).toEqual([MONEY, TEST]);

  box.write({ [MONEY]: money.useless() });
  expect(await box.conclave(['apply', 'last'])).toMatchObject({ code: 1, stdout: expect.stringContaining(MONEY) });
  expect([box.read(MONEY), box.exists(TEST)]).toEqual([money.useless(), false]);
  expect(worktreesOf(box)).not.toEqual([]);

  box.write({ [MONEY]: `${money.buggy}// mine\n` });
  expect((await box.conclave(['apply', 'last', '--json'])).json).toMatchObject({ merged: true, proof_holds: false });
  expect([box.read(MONEY), box.read('src/cli.js')]).toEqual([`${money.right}// mine\n`, '// stray\n']);
});

test('rework goes back to the solver three times, and then there is nothing to apply', async () => {
  const box = example();
  const fixer = [
    fixing({ [MONEY]: money.useless(), [TEST]: '' }),
    fixing(`${money.right}// TODO\n`),
    fixing(money.right),
    fixing(`${money.right}// Run it.\n`),
  ];
  const flags = ['--no-seats', '--lint', `! grep TODO ${MONEY}`];
  const run = await warRoom(box, { fixer, critic: judging({ running_program: 'problem' }) }, flags);
  expect(run).toMatchObject({ code: 1, json: { outcome: 'unresolved', stop: 'three_tries' } });
  expect(run.json.history.map(({ why }) => why[0])).toEqual(
    ['Symptom gone: no', 'running program', 'running program'].map((part) => expect.stringContaining(part)),
  );
  expect(run.steps.find(({ id }) => id.endsWith('/tidy-1/fixer')).text).toContain('grep TODO');
  expect(run.steps.find(({ id }) => id === 'solve-2/fixer').continues).toBe('solve-1/fixer');
  expect(runFile(box, run, 'instrumentation.patch')).toContain('TRACE');
  expect(await box.conclave(['apply', run.run])).toMatchObject({ code: 2, stderr: expect.stringContaining('nothing') });
});

test('a visual bug needs a real screenshot', async () => {
  const box = example();
  const scout = { ...without('instrumenter', 'researcher'), method: 'visual' };
  const claiming = judging({}, { screenshot: 'shot.png' });
  const taking = (step) => writeFileSync(join(folderOf(step), 'shot.png'), '89504e470d0a1a0a', 'hex') ?? claiming(step);
  const run = await warRoom(box, { scout, critic: [claiming, taking] });
  expect(briefOf(run, 'review-1/critic')).toContain('There is no screenshot');
  expect([run.json.outcome, runFile(box, run, 'screenshot-shot.png')]).toEqual([
    'fixed',
    expect.stringContaining('PNG'),
  ]);
});

test('members who do not suit are left out, and an unproven change can be applied', async () => {
  const box = example();
  const run = await warRoom(box, {
    scout: without('researcher', 'reproducer'),
    'no-reproducer': 'go',
    critic: judging({ running_program: 'not checked' }),
  });
  expect((await reportOf(box)).items).toContainEqual(expect.stringMatching(/no reviewer saw.*running_program/));
  expect(idsOf(run).join(' ')).not.toMatch(/researcher|\/reproducer/);
  expect(run).toMatchObject({ code: 3, json: { outcome: 'unproven' } });
  expect((await box.conclave(['apply', run.run])).stdout).toContain('unproven');
  expect(box.read(MONEY)).toBe(money.right);
});

test('cancelling, at the plan or in mid-fix, leaves the user as they were', async () => {
  const box = example();
  const work = withUncommittedWork(box);
  expect((await warRoom(box, { 'intake/plan': 'cancel' })).json.status).toBe('cancelled');
  const { run, steps } = await warRoom(box, { fixer: (step) => fixing(money.right)(step) && PAUSE });
  expect((await box.conclave(['apply', run])).stderr).toContain('has not ended');
  await box.conclave(['cancel', run]);
  expect([box.read(MONEY), ...work.read()]).toEqual([money.buggy, ...work.before]);
  expect(box.read(join(folderOf(steps.at(-1)), MONEY))).toBe(money.right);
});
