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
])('%j is no report', (text) => expect(readReport(text)).toBeUndefined());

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
