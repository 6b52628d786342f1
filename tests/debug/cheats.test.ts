import { expect, test } from 'vitest';
import { PAUSE } from '../support/scripted.ts';
import { briefOf, debugLoop, example, fixing, GIVES_UP, idsOf, MONEY, money, REPRODUCER, TEST } from './support.ts';

const OLD_TESTS = 'test/invoice.test.js';
const ONE_ITERATION = { 'investigate-2': null };

test('a weakened reproducer is put back, and does not count', async () => {
  const box = example();
  const run = await debugLoop(box, { fixer: fixing({ [TEST]: '', [MONEY]: money.useless() }), ...ONE_ITERATION });
  expect(run.json).toMatchObject({ outcome: 'unresolved', scorecard: { symptom: { result: 'fail' } } });
  expect(box.read(TEST)).toBe(REPRODUCER);
  expect(run.notes.join('\n')).toContain('The reproducer is frozen');
  expect(idsOf(run)).not.toContain('critique-1/critic');
});

test('a failing test that only the output names is frozen too', async () => {
  const box = example();
  box.write({ [TEST]: REPRODUCER });
  const run = await debugLoop(box, { fixer: fixing({ [TEST]: '', [MONEY]: money.right }) }, ['--repro', 'node --test']);
  expect([run.json.outcome, box.read(TEST)]).toEqual(['fixed', REPRODUCER]);
});

test('a skipped test is a regression', async () => {
  const box = example();
  const skipping = box.read(OLD_TESTS).replace("test('subtracts", "test.skip('subtracts");
  const fixer = fixing({ [MONEY]: money.breaksRefunds(), [OLD_TESTS]: skipping });
  const { json } = await debugLoop(box, { fixer, ...ONE_ITERATION });
  expect(json.outcome).toBe('unresolved');
  expect(json.scorecard.regressions).toEqual({ result: 'fail', evidence: expect.stringContaining('now skipped') });
});

test('a claim of success with no change is sent back, and never scored', async () => {
  const fixer = { outcome: 'changed', summary: 'Fixed! All tests pass.', files: [MONEY] };
  const run = await debugLoop(example(), { fixer, ...ONE_ITERATION });
  expect(briefOf(run, 'fix-1/fixer')).toContain('None of the files that you list has changed');
  expect(run.json).toMatchObject({ outcome: 'unresolved', proof: null, marks: { fix: 'unknown' } });
});

test('a diff that already failed is refused', async () => {
  const takesItBack = fixing(money.buggy, GIVES_UP);
  const run = await debugLoop(example(), {
    fixer: [fixing(money.useless()), takesItBack, fixing(money.useless()), PAUSE],
  });
  expect(briefOf(run, 'fix-3/fixer')).toContain('This very diff has failed already');
});
