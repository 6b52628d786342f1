import { expect, test } from 'vitest';
import { reportOf } from '../support/report.ts';
import { PAUSE, playHost } from '../support/scripted.ts';
import {
  briefOf,
  debugLoop,
  example,
  finding,
  fixing,
  GIVES_UP,
  idsOf,
  investigating,
  LOOP,
  MONEY,
  money,
  PROBLEM,
  player,
  withUncommittedWork,
} from './support.ts';

test('one hypothesis fails twice', async () => {
  const box = example();
  const run = await debugLoop(box, { fixer: GIVES_UP, 'investigate-2': finding('In other words', { same_as: 1 }) });
  expect(run).toMatchObject({ code: 1, json: { outcome: 'unresolved', stop: 'repeated_hypothesis' } });
  const { rows, items } = await reportOf(box);
  expect(rows.at(-1).slice(0, 2)).toEqual(['2', 'In other words']);
  expect(items).toContainEqual(expect.stringContaining('/war-room'));
});

test("a fix that makes things worse is rolled back, and the user's edits meanwhile are not lost", async () => {
  const box = example();
  const work = withUncommittedWork(box);
  const withUsersLine = `${money.breaksAll}// the user's line\n`;
  const worse = (step) => box.write({ 'todo.txt': 'mine\n' }) ?? fixing(withUsersLine)(step);
  const run = await debugLoop(box, { fixer: [fixing(money.breaksRefunds()), worse] });

  expect(run.json).toMatchObject({ stop: 'worse', history: [{ rolled_back: false }, { rolled_back: true }] });
  expect([box.read(MONEY), box.read('todo.txt')]).toEqual([money.breaksRefunds(), 'mine\n']);
  await box.exec('sh', ['-c', /`(git [^`]*)`/.exec(run.notes.join('\n'))[1]]);
  expect(box.read(MONEY)).toBe(withUsersLine);
  expect(work.read()).toEqual(work.before);
});

test('a rollback gives way to lines that the user has edited since', async () => {
  const box = example();
  const usersEdit = `grep -q '=> Number' ${MONEY} && echo mine > $HOME/../project/${MONEY}; true`;
  const fixer = [fixing(money.breaksRefunds()), fixing(money.breaksAll)];
  const run = await debugLoop(box, { fixer }, ['--lint', usersEdit]);
  expect([run.json.stop, run.json.history[1].rolled_back, box.read(MONEY)]).toEqual(['worse', false, 'mine\n']);
  expect(run.notes.join('\n')).toContain('is not rolled back');
});

test('five iterations, with the assessors called once it is stuck', async () => {
  const run = await debugLoop(example(), { fixer: GIVES_UP });
  expect([run.json.stop, run.json.history.length]).toEqual(['iteration_limit', 5]);
  expect(idsOf(run).filter((id) => id.endsWith('assess/api'))).toEqual(['investigate-3/assess/api']);
});

test.each([
  ['external', 'external'],
  ['known limitation', 'limitation'],
  ['not_found', 'no_cause'],
])('a cause that is %s ends it before any edit', async (cause_lies, stop) => {
  const box = example();
  const answer = finding(undefined, { cause_lies });
  expect((await debugLoop(box, { '/investigator': answer, 'follow-up': answer })).json.stop).toBe(stop);
  expect(box.git('status', '--short')).toBe('');
});

test('the limit on calls', async () => {
  const { json } = await debugLoop(example(), {}, ['--max-calls', '1']);
  expect(json).toMatchObject({ outcome: 'unresolved', stop: 'no_calls' });
});

test.each([
  ['signal', ['Stop.'], { status: 'done', stop: 'user' }],
  ['cancel', [], { status: 'cancelled' }],
])("%s ends it, and keeps the fixer's edits and the user's", async (command, words, ending) => {
  const box = example();
  const work = withUncommittedWork(box);
  const { run } = await debugLoop(box, { fixer: (step) => fixing(money.right)(step) && PAUSE });
  await box.conclave([command, run, ...words]);
  expect((await box.conclave(['next', run, '--json'])).json).toMatchObject(ending);
  expect([box.read(MONEY), ...work.read()]).toEqual([money.right, ...work.before]);
});

test('a new fact starts it again where a rule would have stopped it', async () => {
  const box = example();
  const play = player({
    ...LOOP,
    'investigate-2': investigating({ same_as: 1 }),
    fixer: [GIVES_UP, PAUSE, GIVES_UP, PAUSE],
  });
  const { run } = await playHost(box, ['debug-loop', PROBLEM], play);
  await box.conclave(['signal', run, 'Stop looking at the sum: 4.35 fails alone.']);
  const resumed = await playHost(box, ['next', run, '--restart'], play);
  expect(briefOf(resumed, 'investigate-3/investigator')).toContain('4.35 fails alone');
  expect(idsOf(resumed).at(-1)).toBe('fix-3/fixer');
});
