import { join } from 'node:path';
import { expect, test } from 'vitest';
import { debugLoop, example, fixing, folderOf, MONEY, money, write } from '../debug/support.ts';
import { warRoom } from '../report/runs.ts';
import { PAUSE } from '../support/scripted.ts';

const restore = async (box, printed) => {
  expect(await box.exec('sh', ['-c', /`(git [^`]*)`/.exec(printed)[1]])).toMatchObject({ code: 0 });
};
const sweep = async (box) => (await box.conclave(['clean', '--older-than', 'now', '--yes', '--json'])).json;

test("`apply` backs up the user's edits in the solver's worktree, ignored files included, and no agent's", async () => {
  const box = example();
  box.write({ '.git/info/exclude': '*.local\n' });
  let worktree: string;
  const fixer = (step) => {
    worktree = folderOf(step);
    return fixing(money.right)(step);
  };
  const instrumenter = (step) => write(step, { 'trace.js': '' }) ?? { findings: [] };
  const { run } = await warRoom(box, { fixer, instrumenter });
  const edited = `${money.right}// mine\n`;
  box.write({ [join(worktree, MONEY)]: edited, [join(worktree, 'notes.local')]: 'ideas\n' });

  const { stdout } = await box.conclave(['apply', run]);
  expect([box.read(MONEY), box.exists(worktree)]).toEqual([money.right, false]);
  const { backups } = (await box.conclave(['apply', run, '--json'])).json;
  expect(backups).toMatchObject([{ paths: ['notes.local', MONEY] }]);
  await restore(box, stdout);
  expect([box.read(MONEY), box.read('notes.local')]).toEqual([edited, 'ideas\n']);
});

test('`cancel` backs up what a fixer wrote over, and `clean` spares that until something else holds it', async () => {
  const box = example();
  const mine = `${money.buggy}// mine\n`;
  box.write({ [MONEY]: mine, 'notes.txt': 'untouched\n' });
  const { run } = await debugLoop(box, { fixer: (step) => write(step, { [MONEY]: money.right }) ?? PAUSE });

  const { stdout } = await box.conclave(['cancel', run]);
  expect((await box.conclave(['cancel', run, '--json'])).json.backups).toMatchObject([{ paths: [MONEY] }]);
  expect((await sweep(box)).spared).toContainEqual({
    name: `${run}-overwritten`,
    reason: expect.stringContaining(MONEY),
  });
  await restore(box, stdout);
  expect(box.read(MONEY)).toBe(mine);

  box.commit();
  box.write({ [MONEY]: money.right });
  expect((await sweep(box)).items).toContainEqual(expect.objectContaining({ kind: 'backup' }));
});

test('uncommitted work that a fixer only builds on needs no backup', async () => {
  const box = example();
  box.write({ [MONEY]: `${money.buggy}// mine\n` });
  const { json } = await debugLoop(box, { fixer: fixing(`${money.right}// mine\n`) });
  expect([json.outcome, json.backups]).toEqual(['fixed', undefined]);
});

test("`clean` spares a run whose folder holds an earlier release's patch of a reverted file", async () => {
  const box = example();
  const { run } = await debugLoop(box, { investigator: PAUSE });
  await box.conclave(['cancel', run]);
  const patch = `.conclave/runs/${run}/check-1-reverted.patch`;
  box.write({ [patch]: '' });
  expect((await sweep(box)).spared).toEqual([{ name: run, reason: expect.stringContaining('check-1-reverted.patch') }]);
  expect(box.exists(patch)).toBe(true);
});

test('an env file that a fixer writes over is backed up, and one that it adds to is not', async () => {
  const box = example();
  box.write({ '.git/info/exclude': '.env\n', '.env': 'PAY_KEY=mine\n', 'api/.env.local': 'A=1\n', 'ci.env': 'B=1\n' });
  const edits = { '.env': 'PAY_KEY=\n', 'api/.env.local': '', 'ci.env': 'B=1\nC=2\n' };
  const { run } = await debugLoop(box, { fixer: (step) => write(step, edits) ?? PAUSE });
  await restore(box, (await box.conclave(['cancel', run])).stdout);
  expect(Object.keys(edits).map(box.read)).toEqual(['PAY_KEY=mine\n', 'A=1\n', 'B=1\nC=2\n']);
});

test('a backup that cannot be made is told of, and the work can still be had after `clean`', async () => {
  const box = example();
  box.write({ [MONEY]: `${money.buggy}// mine\n` });
  const { run } = await debugLoop(box, { fixer: (step) => write(step, { [MONEY]: money.right }) ?? PAUSE });
  box.write({ '.conclave/backups': 'in the way' });
  const { stdout } = await box.conclave(['cancel', run]);
  expect(stdout).toContain('could not be backed up');
  expect((await sweep(box)).spared).toMatchObject([{ name: run }]);
  await restore(box, stdout);
  expect(box.read('before.tar')).toContain('// mine');
});
