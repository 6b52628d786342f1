import { expect, test } from 'vitest';
import { PAUSE, playHost } from '../support/scripted.ts';
import { plannedShop } from './planned.ts';
import { build, building, COUPON, done, stepOf, verdictOf, writes } from './support.ts';

const MENDED = 'module.exports = (total) => Math.max(0, total * 0.9);\n';

const finding = (check) => ({
  ...{ severity: 'high', title: 'A negative total stays negative', detail: 'Refunds grow.' },
  ...{ path: 'src/coupon.js', line: 1, quote: COUPON.trim() },
  test: check && {
    path: 'tests/probe.test.js',
    content: `const assert = require('node:assert');\n${check}\n`,
    command: 'node tests/probe.test.js',
  },
});
const NEGATIVE = "assert.equal(require('../src/coupon.js')(-10), 0);";

/** The first review raises these findings, and the user lets their tests run. */
const reviewed = (box, findings, script = {}) =>
  playHost(box, ['implement', 'coupons', '--host'], (step) => {
    if (step.commands) return true;
    return step.id.startsWith('review-1/code/') ? { findings } : building(box, script)(step);
  });

test('a finding that its test reproduces goes back to a builder, and closes when the test passes', async () => {
  const box = plannedShop({ suite: undefined });
  const run = await reviewed(box, [finding(NEGATIVE)], {
    'rework-1/builder': writes(box, { 'src/coupon.js': MENDED }),
  });
  expect(stepOf(run, 'rework-1/builder').text).toMatch(/negative total.*\(-10\), 0.*AssertionError/s);
  expect(run.json).toMatchObject({ outcome: 'verified', reworks: 1, review: 'clean', findings: [] });
  expect([(await verdictOf(box, run.run)).facts['Code review'], box.exists('tests/probe.test.js')]).toEqual([
    expect.stringContaining('negative total'),
    false,
  ]);
});

test('the inspector and the reviewer start together', async () => {
  const { json } = await build(plannedShop({ suite: undefined }), { 'review-1/inspector': PAUSE });
  expect(json.steps.map(({ agent }) => agent).sort()).toEqual(['conclave:councillor', 'conclave:inspector']);
});

test('while it stands nothing is verified, in the next run either', async () => {
  const box = plannedShop({ suite: undefined });
  const { code, json } = await reviewed(box, [finding(NEGATIVE)], {
    'rework-1/builder': done,
    'rework-2/builder': done,
  });
  expect([code, json]).toMatchObject([1, { outcome: 'incomplete', findings: [{ proof: 'reproduced' }] }]);
  expect(json.must_haves.map(({ status }) => status)).not.toContain('verified');

  const again = await reviewed(box, [], { 'rework-1/builder': done, 'rework-2/builder': done });
  expect(again.json).toMatchObject({ outcome: 'incomplete', findings: [{ id: json.findings[0].id }] });
});

test('a test that fails in the same way without the change starts no rework, and its finding is shown', async () => {
  const box = plannedShop({ suite: undefined });
  const run = await reviewed(box, [finding('assert.equal(1, 2);')]);
  expect(run.json).toMatchObject({ outcome: 'verified', reworks: 0, findings: [{ proof: 'not_reproduced' }] });
  expect((await verdictOf(box, run.run)).rows.at(-1)).toContain('A negative total stays negative');
});

test('code whose commands fail is not reviewed yet, and a review that fails is said to be incomplete', async () => {
  const box = plannedShop({ suite: undefined });
  const script = { 'build/T2': done, 'rework-1/builder': writes(box, { 'web/cart.html': 'saved' }) };
  const run = await playHost(box, ['implement', 'coupons', '--host'], (step) =>
    step.id.includes('/code/') ? null : building(box, script)(step),
  );
  expect(run.steps.flatMap(({ id }) => /^review-\d(?=\/code)/.exec(id) ?? [])).toEqual(['review-2']);
  expect(run.json).toMatchObject({ outcome: 'verified', review: 'incomplete' });
  const { verdict } = (await box.conclave(['report', run.run, '--json'])).json.report;
  expect(verdict).toMatchObject({ headline: expect.stringContaining('review gave no answer'), tone: 'warn' });
});

test("the next run has a rework's warning, and expects no call for what is built", async () => {
  const box = plannedShop({ suite: undefined });
  const warned = { ...done, warnings: ['Refunds become zero.'] };
  await reviewed(box, [finding(NEGATIVE)], { 'rework-1/builder': writes(box, { 'src/coupon.js': MENDED }, warned) });
  const { notes, json } = await build(box);
  expect(notes.join('\n')).toContain('likely 2');
  expect(json.warnings).toMatchObject([{ text: 'Refunds become zero.' }]);
});
