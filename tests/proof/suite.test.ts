import { expect, test } from 'vitest';
import { FIXED, fixedProject, onRuns, REPRO } from './project.ts';

const BREAKS_DOUBLE = { 'src/math.js': FIXED.replace('a * 2', 'a * 3') };
const TAP = 'node --test --test-reporter=tap tests/math.test.js';
const DOUBLES = "test('doubles', () => equal(double(2), 4));";

const tests = (...lines) => ({
  'tests/math.test.js': [
    "const test = require('node:test'), { equal } = require('node:assert'), { double } = require('../src/math.js');",
    "test('loads', () => {});",
    "test('was broken', () => equal(1, 2));",
    ...lines,
  ].join('\n'),
});

async function compare(change, suite = TAP) {
  const box = fixedProject(tests(DOUBLES));
  box.write(change);
  return box.prove("grep -q 'a + b' src/math.js", ['--suite', typeof suite === 'string' ? suite : suite(box)]);
}

test('a test that already failed is no regression, and a new one that fails is pointed out', async () => {
  expect(await compare(tests(DOUBLES, "test('new', () => equal(1, 2));"))).toMatchObject({
    verdict: 'proven',
    next: expect.stringContaining('`new`'),
    suite: { compared_by: 'tap', passed: 2, already_failing: ['was broken'], new_failures: ['new'] },
  });
});

test.each([
  ['regressed', BREAKS_DOUBLE],
  ['skipped', tests(DOUBLES.replace('test(', 'test.skip('))],
  ['gone', tests()],
])('a test that passed and is now %s means regressed', async (fate, change) => {
  expect(await compare(change)).toMatchObject({ verdict: 'regressed', code: 1, suite: { [fate]: ['doubles'] } });
});

test.each([
  ['in the project', () => 'report.xml'],
  ['elsewhere', (box) => `${box.top}/report.xml`],
])('a report file %s is read', async (_, place) => {
  const suite = (box) => `node --test --test-reporter=junit --test-reporter-destination=${place(box)} tests/*.test.js`;
  expect((await compare(BREAKS_DOUBLE, suite)).suite).toMatchObject({
    compared_by: 'junit',
    regressed: [expect.stringContaining('doubles')],
  });
});

test('a suite that stays red once its failing test is mended is not held, since its report does not say why', async () => {
  const adds = "grep -q 'a + b' src/math.js && echo ok 1 - adds || { echo not ok 1 - adds; exit 1; }";
  const suite = `echo 1..2; echo ok 2 - loads; ${adds}; grep -q 'a \\* 2' src/math.js`;
  expect((await compare(BREAKS_DOUBLE, suite)).verdict).toBe('inconclusive');
  expect((await compare({}, suite)).verdict).toBe('proven');
});

test('a test that is weakened to hide a regression means regressed', async () => {
  expect(await compare({ ...BREAKS_DOUBLE, ...tests("test('doubles', () => {});") })).toMatchObject({
    verdict: 'regressed',
    code: 1,
    suite: { old_form_failures: ['doubles'], weakened: ['doubles'] },
  });
});

test.each([
  ['', 'regressed'],
  ["grep -q 'a \\* 3' src/math.js", 'proven'],
])('with no report, a test rewritten to "%s" beside a new one is %s', async (rewritten, verdict) => {
  const box = fixedProject({ 'tests/double.sh': "grep -q 'a \\* 2' src/math.js" });
  box.write({ ...BREAKS_DOUBLE, 'tests/double.sh': rewritten, 'tests/add.sh': "grep -q 'a + b' src/math.js" });
  const suite = 'for file in tests/*.sh; do sh $file || exit 1; done';
  expect((await box.prove('sh tests/add.sh', ['--suite', suite])).verdict).toBe(verdict);
});

test('a test that is rewritten to assert the new behaviour is only reported', async () => {
  expect(await compare({ ...BREAKS_DOUBLE, ...tests(DOUBLES.replace('4', '6')) })).toMatchObject({
    verdict: 'proven',
    next: expect.stringContaining('`doubles`'),
    suite: { regressed: [], old_form_failures: ['doubles'] },
  });
});

test.each([
  ['passes again on the fix', [2]],
  ['fails on the base too', [2, 3, 4, 5]],
])('a test that %s is flaky', async (_, failing) => {
  const suite = (box) => `echo 1..1; ${onRuns(box, 'runs', failing)} && echo not ok 1 - racy || echo ok 1 - racy`;
  expect(await compare({}, suite)).toMatchObject({ verdict: 'proven', suite: { flaky: ['racy'] } });
});

test.each([
  ["grep -q 'a \\* 2' src/math.js", 'regressed', 'fails after it'],
  ['false', 'inconclusive', 'fails on both sides'],
  ['node --test --test-reportr=tap', 'inconclusive', 'fails on both sides'],
  ['no-such-runner', 'inconclusive', 'could not start'],
  ['node no-such-suite.js', 'inconclusive', 'could not start'],
])('with no report, %s is judged by its exit code: %s', async (suite, verdict, reason) => {
  expect(await compare(BREAKS_DOUBLE, suite)).toMatchObject({
    verdict,
    suite: { compared_by: 'exit-code', reason: expect.stringContaining(reason) },
  });
});

test('a suite that had no tests before the change says so', async () => {
  const suite = "grep -q 'a + b' src/math.js && printf '1..1\\nok 1 - adds\\n' || printf 'TAP version 13\\n1..0\\n'";
  expect((await compare({}, suite)).suite).toMatchObject({
    verdict: 'held',
    reason: expect.stringContaining('had no tests before'),
  });
});

test('TAP with neither header nor plan is read, though the suite exits with 0', async () => {
  const suite = "grep -q 'a \\* 2' src/math.js && echo ok 1 - doubles || echo not ok 1 - doubles";
  expect((await compare(BREAKS_DOUBLE, suite)).suite).toMatchObject({ compared_by: 'tap', regressed: ['doubles'] });
});

test('the suite runs on the base without the reproducer', async () => {
  const box = fixedProject();
  box.write({ 'tests/new.js': '' });
  const { suite } = await box.prove(REPRO, ['--suite', 'ls tests']);
  expect([suite.base.output, suite.fix.output]).toEqual(['add.js', 'add.js\nnew.js']);
});
