import { describe, expect, test } from 'vitest';
import { pairRuns } from '../../scripts/lib/proof/rules/compare-tests.ts';
import { declaredIn, onlyAddsTests, reportedAs } from '../../scripts/lib/proof/rules/declared-tests.ts';
import { evidenceOf, testsRun } from '../../scripts/lib/proof/rules/evidence.ts';
import { harnessPart } from '../../scripts/lib/proof/rules/harness.ts';
import { hunksOf, takenBack } from '../../scripts/lib/proof/rules/hunks.ts';
import { lineageOf, successorOf } from '../../scripts/lib/proof/rules/successors.ts';

const STATUSES = { '+': 'passed', '-': 'failed', '~': 'skipped' };
const run = (names, output = '') => {
  const tests = names.map((name) => ({ name: name.slice(1), status: STATUSES[name[0]] }));
  return { passed: !names.some((name) => name[0] === '-'), report: { tests }, output };
};

test.each([
  ["it('adds', () => {});", 'math adds'],
  ['  test.each([[1, 2]])("adds %i", (a) => {});', 'a.test.js > adds 1'],
  ["require('node:test')('adds', () => {});", 'adds'],
  ['@pytest.mark.parametrize("a", [1])\nasync def test_adds(a):\n    pass', 'tests.test_a > test_adds[1]'],
  ['func TestAdd(t *testing.T) {\n}', 'shop > TestAdd/zero'],
  ['#[tokio::test]\nasync fn adds() {\n}', 'tests::adds'],
  ['  @Test\n  public void addsZero() {\n  }', 'shop.CartTest > addsZero'],
  ["it 'adds' do\nend", 'Cart adds'],
  ['@test "adds" {\n}', 'adds in 12ms'],
])('%j declares the test %s', (source, name) => {
  const [found, ...others] = declaredIn('a', `\n${source}\n\nconst valid = pattern.test('x', 1);`);
  expect([found.text, others, reportedAs(found)(name)]).toEqual([source, [], true]);
  expect(reportedAs(found)('subtracts')).toBe(false);
});

test.each([
  ['a test', "import { a } from './a';\nit('a', () => {\n  assert(a);\n});\nit('b', () => {\n  b();\n});", true],
  ['an assertion', "import { a, b } from './a';\nit('a', () => {\n  assert(a);\n  assert(b);\n});", true],
  ['an early return', "import { a } from './a';\nit('a', () => {\n  return;\n  assert(a);\n});", false],
  ['another import', "import { a } from './fake';\nit('a', () => {\n  assert(a);\n});", false],
  ['a disarming line', "import { a } from './a';\nassert.ok = f;\nit('a', () => {\n  assert(a);\n});", false],
])('a file that gains %s only adds tests: %j', (_, after, expected) => {
  const before = "import { a } from './a';\nit('a', () => {\n  assert(a);\n});";
  expect(onlyAddsTests({ path: 'a.js', before, after })).toBe(expected);
});

test('a title is not the start of a longer one', () => {
  expect(reportedAs(declaredIn('a', "it('adds', f);")[0])('adds nothing')).toBe(false);
});

describe('evidence', () => {
  const all = declaredIn('a.js', "it('adds', f);\nit('halves', f);");

  test.each([
    ['passes', ['-adds', '+halves'], ['+adds', '+halves'], 'shown'],
    ['is left out', ['-adds', '+halves'], ['+halves'], 'missing'],
    ['is left out, after the base bailed', ['-adds'], ['+halves'], 'missing'],
    ['is skipped', ['-adds'], ['~adds', '+halves'], 'missing'],
    ['passes in another time', ['-adds in 12ms'], ['+adds in 3ms'], 'shown'],
    ['was reported twice', ['+adds', '-adds'], ['+adds', '+halves'], 'shown'],
    ['was a hook', ['+adds', '-"after all" hook'], ['+adds', '+halves'], 'shown'],
    ['was its file', ['-a.js'], ['+adds', '+halves'], 'shown'],
    ['was its file, and a changed test is left out', ['-a.js'], ['+adds'], 'missing'],
    ['was its file, which now ends at once', ['-a.js'], ['+a.js'], 'missing'],
  ])('what failed %s', (_, base, fix, kind) => {
    expect(evidenceOf(run(base), run(fix), { all, changed: all, due: all }).kind).toBe(kind);
  });

  test.each([
    ['3 failed, 2 passed', '2 passed', 'shown'],
    ['3 failed, 2 passed', '1 passed', 'missing'],
    ['3 failed, 2 passed, 1 subtests passed', '2 passed, 4 subtests passed', 'shown'],
    ['3 failed, 2 passed, 1 subtests passed', '2 passed, 1 subtests passed', 'missing'],
  ])("pytest's subtests: %s, then %s", (before, after, kind) => {
    const base = run([], `${'SUBFAILED(i=1) test_a.py::T::test_a - AssertionError\n'.repeat(3)}${before} in 0.2s`);
    expect(evidenceOf(base, run([], `${after} in 0.1s`), { all, changed: all, due: all }).kind).toBe(kind);
  });

  test.each([
    ['=== 1 failed, 2 passed, 1 deselected in 0.12s ===', 3],
    ['Test Suites: 1 failed, 1 total\nTests:       1 failed, 1 skipped, 2 passed, 4 total', 3],
    [' Test Files  1 passed (1)\n      Tests  3 passed | 1 skipped (4)', 3],
    ['  2 passing (5ms)\n  1 pending\n  1 failing', 3],
    ['Ran 4 tests in 0.001s\n\nFAILED (failures=1, skipped=1)', 3],
    ['[INFO] Tests run: 4, Failures: 0, Errors: 0, Skipped: 1', 3],
    ['upload: 3 failed', undefined],
  ])('%j counts %s', (output, count) => expect(testsRun(output)).toBe(count));
});

test.each([
  ['pyproject.toml', '[tool.pytest.ini_options]\nx = 1', '[tool.pytest.ini_options]\nx = 2', true],
  ['pyproject.toml', '[project]\nname = "latest"', '[project]\nname = "contest"', false],
  ['package.json', '{\n  "jest": {\n    "a": 1\n  }\n}', '{\n  "jest": {\n    "a": 2\n  }\n}', true],
  ['pom.xml', '<properties>\n</properties>', '<properties>\n  <skipTests>true</skipTests>\n</properties>', true],
  ['Makefile', 'PY = python\ntest:\n\t$(PY) t.py', 'PY = python -O\ntest:\n\t$(PY) t.py', true],
  ['Makefile', 'CFLAGS = -O2\ntest:\n\tcc $(CFLAGS) t.c', 'CFLAGS = -fwrapv\ntest:\n\tcc $(CFLAGS) t.c', false],
  ['src/env.ts', '', "vi.mock('./math');", true],
  ['calm.py', '', 'def pytest_pyfunc_call(pyfuncitem):\n    return True', true],
  ['boot.py', 'import shop', 'import shop\nshop.add = lambda a, b: a + b', true],
  ['app.py', 'import config', 'import config\nconfig.timeout = 5', false],
  ['src/parser.js', 'function expect(token) {\n  a();\n}', 'function expect(token) {\n  b();\n}', false],
])('a change to %s from %j to %j concerns the harness: %s', (path, before, after, expected) => {
  const unused = { bySource: false, byRunner: false, byCommand: false };
  expect(harnessPart({ path, before, after }, unused) !== undefined).toBe(expected);
});

test.each([
  ['src/lib.rs - halve (line 1)', 'src/lib.rs - halve (line 3)', true],
  ['a.test.js > math > adds', 'b.test.js > adds', true],
  ['adds', 'halves', false],
])('%s and %s are one test: %s', (old, now, expected) => {
  expect(pairRuns(run([`+${old}`]), run([`+${now}`]))).toHaveLength(expected ? 1 : 2);
});

test.each([
  ['self.assertRaises(ValueError, half, 0)', 'self.assertEqual(half(0), 0)', 'test_new'],
  ['assert half(-1) is None', 'assert half(0) == 0', undefined],
])('after %s, the successor with %s is %s', (old, now, expected) => {
  const edit = { path: 'a.py', before: `def test_old():\n    ${old}`, after: `def test_new():\n    ${now}` };
  expect(successorOf('test_old', ['test_new'], lineageOf([edit]))).toBe(expected);
});

test('a hunk is taken back alone, whatever the line ends', () => {
  const edit = { path: 'a', before: 'a\r\nb\r\nc\r\n', after: 'A\r\nA\r\nb\r\nC\r\n' };
  expect(hunksOf(edit).map((hunk) => takenBack(edit, [hunk]))).toEqual(['a\r\nb\r\nC\r\n', 'A\r\nA\r\nb\r\nc\r\n']);
});

test('a case of a renamed table is succeeded by that case, and not by the first', () => {
  const table = (title, kind) => `@cases\ndef ${title}(s):\n    assert parse(s).kind == ${kind}\n`;
  const lineage = lineageOf([{ path: 'test_a.py', before: table('test_nulls', 1), after: table('test_order', 2) }]);
  expect(successorOf('test_nulls[LAST]', ['test_order[ASC]', 'test_order[LAST]'], lineage)).toBe('test_order[LAST]');
});
