// Checkouts that are unlike most, through the commands that read them.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { example, fixing, folderOf, MONEY, money } from '../debug/support.ts';
import { plannedShop } from '../planning/planned.ts';
import { PLAN } from '../planning/support.ts';
import { warRoom } from '../report/runs.ts';
import { addSeat } from '../support/scripted.ts';

test('a blobless sparse clone with one edit gets a review and a scope check', async () => {
  const box = plannedShop();
  const seat = addSeat(box, 'a', { findings: [] });
  box.git('config', 'uploadpack.allowFilter', 'true');
  box.git('clone', '-q', '--filter=blob:none', '--sparse', `file://${box.root}`, '../partial');
  box.git('-C', '../partial', 'sparse-checkout', 'set', '.claude');
  box.write({ '../partial/README.md': '# Shop\nWith coupons.\n' });
  const run = async (...args) => (await box.conclave([...args, '--json'], { cwd: box.path('../partial') })).json;

  expect(await run('review', '--seats', 'a')).toMatchObject({ outcome: 'clean', unread: [] });
  expect(seat.briefs()[0]).toContain('+With coupons.');
  expect(await run('scope-hash', 'check', PLAN)).toMatchObject({ ok: false, outside: ['README.md'] });
});

test('a branch that moves a submodule which is not checked out is reviewed, and is outside the plan', async () => {
  const box = plannedShop();
  const seat = addSeat(box, 'a', { findings: [] });
  const pin = (digit) => {
    box.git('update-index', '--add', '--cacheinfo', `160000,${digit.repeat(40)},libs/pay`);
    box.git('commit', '-qm', 'Pin');
  };
  pin('1');
  box.git('switch', '-qc', 'bump');
  pin('2');
  await box.exec('mkdir', ['-p', 'libs/pay']);

  expect((await box.conclave(['review', 'main', '--seats', 'a', '--json'])).json).toMatchObject({ status: 'done' });
  expect(seat.briefs()[0]).toContain(`+Subproject commit ${'2'.repeat(40)}`);
  const { json } = await box.conclave(['scope-hash', 'check', PLAN, '--base', 'main', '--json']);
  expect(json).toMatchObject({ ok: false, outside: ['libs/pay'] });
});

test('`apply` names a deletion outside a sparse checkout as skipped', async () => {
  const box = example();
  box.write({ 'docs/old.md': 'Prices are cut off.\n' });
  box.commit();
  box.git('sparse-checkout', 'set', 'src', 'test');
  const fixer = (step) => {
    rmSync(join(folderOf(step), 'docs/old.md'));
    return fixing(money.right, { files: [MONEY, 'docs/old.md'] })(step);
  };
  const { run } = await warRoom(box, { fixer });
  expect((await box.conclave(['apply', run, '--json'])).json).toMatchObject({
    paths: [MONEY, 'test/cents.test.js'],
    skipped: ['docs/old.md'],
    proof_holds: false,
  });
});
