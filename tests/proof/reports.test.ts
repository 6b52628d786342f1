import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readReport } from '../../scripts/lib/proof/reports/read.ts';
import { dataSet } from '../support/needs.ts';

const read = (...lines) => readReport(lines.join('\n'))?.tests.map(({ name, status }) => `${status} ${name}`);
const go = (Action, Test, Package = 'shop') => JSON.stringify({ Action, Package, Test });

test('JUnit gives each case under its suites, whatever the totals say', () => {
  expect(
    read(
      '> npm test <noise>',
      '<?xml version="1.0"?><testsuites name="all" tests="99"><testsuite name="cart"><testsuite name="tax">',
      '<testcase classname="cart" name="a &lt; b"/>',
      '<testcase name="torn down"><skipped/><error><![CDATA[<testcase name="quoted"/>]]></error></testcase>',
      '<testcase name="later"><skipped/></testcase><testcase name="off" status="notrun"/>',
      '</testsuite></testsuite></testsuites> done in 2 s <',
      '<testsuite name="second"><testcase name="007"/></testsuite>',
    ),
  ).toEqual([
    'passed cart > tax > a < b',
    'failed cart > tax > torn down',
    'skipped cart > tax > later',
    'skipped cart > tax > off',
    'passed second > 007',
  ]);
});

test('TAP gives the innermost tests, whether they stand before their group or in braces after it', () => {
  const before = ['TAP version 13', '    ok 1 - adds', '    not ok 2 - rounds', '    1..2', 'not ok 1 - cart', '1..1'];
  const after = ['1..1', 'not ok 1 - cart # time=3ms {', '    ok 1 - adds # time=1ms', '    not ok 2 - rounds', '}'];
  expect(read(...before)).toEqual(['passed cart > adds', 'failed cart > rounds']);
  expect(read(...after)).toEqual(read(...before));
});

test('TAP reads directives and escapes, and passes over diagnostics', () => {
  const lines = ['1..4', 'not ok 1 - issue \\# skip', '  ---', '  got: |', '    ok 9 - quoted', '  ...', 'okay then'];
  expect(read(...lines, 'ok 2 b # SKIP no disk', 'not ok 3 - c # TODO', 'ok')).toEqual([
    'failed issue # skip',
    'skipped b',
    'skipped c',
    'passed unnamed',
  ]);
});

test('a TAP group that fails in a hook takes its tests with it', () => {
  expect(read('    ok 1 - adds', 'not ok 1 - cart', '1..1')).toEqual(['failed cart > adds']);
});

test('go test -json counts a test that never ended, and a package that did not build, as failed', () => {
  const events = [go('run', 'TestA'), go('pass', 'TestA'), go('skip', 'TestB'), go('run', 'TestHangs')];
  expect(read('go: downloading', ...events, 'FAIL\tshop/tax [build failed]')).toEqual([
    'passed shop > TestA',
    'skipped shop > TestB',
    'failed shop > TestHangs',
    'failed shop/tax',
  ]);
});

test.each([
  '',
  'ok  \tshop\t0.1s',
  'ok 1 file copied',
  '{"Action":"save"}',
  '<testsuites><testsuite>',
  '<html></html>',
  'running 2 tests\n.F\ntest result: FAILED.',
  '--- FAIL: TestA (0.00s)\nFAIL\tshop\t0.1s',
])('%j is no report', (text) => expect(readReport(text)).toBeUndefined());

test('a Go test that runs twice has passed only if it did both times', () => {
  const twice = (name, ...ends) => ends.flatMap((end) => [go('run', name), ...(end ? [go(end, name)] : [])]);
  expect(
    read(...twice('TestA', 'fail', 'pass'), ...twice('TestB', 'pass', ''), ...twice('TestC', 'pass', 'pass')),
  ).toEqual(['failed shop > TestA', 'failed shop > TestB', 'passed shop > TestC']);
});

test('go test -v gives the names that -json does', () => {
  const first = ['=== RUN   TestA', '=== RUN   TestA/x', '--- FAIL: TestA (0s)', '    --- FAIL: TestA/x (0s)'];
  const again = ['=== RUN   TestA', '--- PASS: TestA (0s)', '=== RUN   TestHangs', 'FAIL\tshop\t1s'];
  expect(read(...first, ...again, '=== RUN   TestA', '--- SKIP: TestA (0s)', 'ok  \tshop/tax\t1s')).toEqual([
    'failed shop > TestA',
    'failed shop > TestA/x',
    'failed shop > TestHangs',
    'skipped shop/tax > TestA',
  ]);
});

test('cargo test is read as it prints, even where a test prints too or ends the program', () => {
  const units = ['running 4 tests', 'test a::b - should panic ... ok', 'test c ... ignored, slow', 'test d ... hello'];
  const end = ['ok', 'test e ... ok then', 'FAILED', 'failures:', '', 'failures:', '    e', 'test result: FAILED.'];
  expect(read(...units, ...end, 'running 2 tests', 'test src/lib.rs - f (line 1) ... ok', 'test g ... ')).toEqual([
    'passed a::b',
    'skipped c',
    'passed d',
    'failed e',
    'passed src/lib.rs - f (line 1)',
    'failed g',
  ]);
});

test('pytest -v is read, with a failed teardown as a failure', () => {
  const lines = [
    't.py::A::b[1 2] PASSED [ 25%]',
    't.py::c SKIPPED (no disk) [ 50%]',
    't.py::d PASSED',
    't.py::d ERROR',
  ];
  expect(read(...lines, 'FAILED t.py::d - assert 0')).toEqual([
    'passed t.py > A > b[1 2]',
    'skipped t.py > c',
    'failed t.py > d',
  ]);
});

test("jest's JSON counts a file that does not load as a failure", () => {
  const cases = ['passed', 'pending'].map((status) => ({ ancestorTitles: ['cart'], title: `is ${status}`, status }));
  const testResults = [
    { name: 'a.js', status: 'passed', assertionResults: cases },
    { name: 'b.js', status: 'failed', assertionResults: [] },
  ];
  expect(read(`open line${JSON.stringify({ numFailedTestSuites: 1, numTotalTests: 2, testResults })}`)).toEqual([
    'passed a.js > cart > is passed',
    'skipped a.js > cart > is pending',
    'failed b.js',
  ]);
});

test.each([
  ['packages/web test: ', 'packages/api test: '],
  ['web:test: ', 'web:test:unit: '],
  ['[web] ', '[api] '],
  ['web-1  | ', 'api-1  | '],
])('lines behind %j are read apart from those behind %j', (web, api) => {
  const lines = [`${web}TAP version 13`, `${web}    ok 1 - adds`, `${api}ok 1 - adds # SKIP`, `${web}ok 1 - cart`];
  expect(read('Scope: 2 projects', ...lines).sort()).toEqual([
    expect.stringMatching(/^passed .*web.* > cart > adds$/),
    expect.stringMatching(/^skipped .*(api|unit).* > adds$/),
  ]);
});

const junit = (name, inside = '') => `<testsuite name="s"><testcase name="${name}">${inside}</testcase></testsuite>`;

test('every format that a suite prints or writes counts', () => {
  expect(readReport('1..2\nok 1 - a\nok 2 - b', [junit('c', '<skipped/>'), junit('c')])).toEqual({
    format: 'junit',
    tests: [
      { name: 's > c', status: 'skipped' },
      { name: 's > c', status: 'passed' },
      { name: 'a', status: 'passed' },
      { name: 'b', status: 'passed' },
    ],
  });
});

test('tests that are reported twice count once, at their worse', () => {
  expect(readReport('ok 1 - a', ['ok 1 - a']).tests).toEqual([{ name: 'a', status: 'passed' }]);
  expect(readReport('not ok 1 - a', [junit('a')]).tests).toEqual([{ name: 's > a', status: 'failed' }]);
});

test('a report that a test printed, quoted in the real one, does not count', () => {
  expect(read(junit('a', '<system-out>\n1..1\nnot ok 1 - b\n</system-out>'))).toEqual(['passed s > a']);
  expect(read('# Subtest: got: ok 1 - b', 'ok 1 - prints: ok 1 - b', '1..1')).toEqual(['passed prints: ok 1 - b']);
});

const WRITERS = {
  junit: (tests) => {
    const marks = { passed: '', failed: '<failure>x</failure>', skipped: '<skipped/>' };
    const xml = (name) => name.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;');
    const cases = tests.map(({ name, status }) => `<testcase name="${xml(name)}">${marks[status]}</testcase>`);
    return ['<testsuites><testsuite>', ...cases, '</testsuite></testsuites>'];
  },
  tap: (tests) => [
    `1..${tests.length}`,
    ...tests.map(({ name, status }, at) => {
      const point = `ok ${at + 1} - ${name.replace(/[#\\]/g, '\\$&')}`;
      return { passed: point, failed: `not ${point}`, skipped: `${point} # SKIP` }[status];
    }),
  ],
  'go-json': (tests) => tests.map(({ name, status }) => go(status.slice(0, 4), name, '')),
};

test.each(Object.keys(WRITERS))('any %s report reads back, amid other output and with any line ends', (format) => {
  const name = fc.string().map((text) => `t${text}`.trim());
  const result = fc.record({ name, status: fc.constantFrom('passed', 'failed', 'skipped') });
  const results = fc.uniqueArray(result, { selector: (each) => each.name, minLength: 1 });
  fc.assert(
    fc.property(results, fc.lorem(), fc.constantFrom('\n', '\r\n'), (tests, noise, end) => {
      const text = [`\u001b[32m> ${noise}\u001b[0m`, ...WRITERS[format](tests), `# ${noise}`].join(end);
      expect(readReport(text)).toEqual({ format, tests });
    }),
  );
});

test('no mixture of fragments makes a reader throw', () => {
  const fragment = fc.constantFrom(
    ...'<testsuite>|</testsuite>|<testcase |"|>|<![CDATA[|\n|1..2|ok| {|}|  |---'.split('|'),
  );
  fc.assert(fc.property(fc.array(fragment, { size: 'medium' }), (parts) => void readReport(parts.join(''))));
});

const folder = dataSet('test-reports');

test.skipIf(!folder)("the readers agree with other projects' counts of their own reports", () => {
  for (const { file, format, expected } of JSON.parse(readFileSync(join(folder, 'expected.json'), 'utf8'))) {
    const report = readReport(readFileSync(join(folder, file), 'utf8'));
    const count = (wanted) => report.tests.filter(({ status }) => status === wanted).length;
    const found = report && {
      format: report.format,
      passed: count('passed'),
      failed: count('failed'),
      skipped: count('skipped'),
    };
    expect.soft(found, file).toEqual(expected.parse_error ? undefined : { format, ...expected });
  }
});
