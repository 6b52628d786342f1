import { describe, expect, test } from 'vitest';
import { BUGGY, buggyProject, check, FIXED, nodeTests, REPRO } from './project.ts';

const SUITE = ['--suite', 'node --test --test-reporter=tap tests/math.test.js'];
const BREAKS_DOUBLE = { 'src/math.js': FIXED.replace('a * 2', 'a * 3') };
const DOUBLES = "test('doubles', () => equal(double(2), 4));";
const ADDS = "test('adds', () => equal(add(2, 3), 5));";
const tests = (...lines) => ({ 'tests/math.test.js': nodeTests(...lines) });
const kinds = ({ warnings }) => warnings.map(({ kind, path, line }) => `${kind} ${path}:${line}`);

async function prove(before, change, repro = REPRO, flags = []) {
  const box = buggyProject(before);
  box.write({ 'src/math.js': FIXED, ...change });
  return box.prove(repro, flags);
}

describe('a test is not its name', () => {
  const table = (title, rows) => `for (const [a, b] of ${rows}) test(\`${title} \${a}\`, () => equal(double(a), b));`;

  test.each([
    ['renamed', [DOUBLES], [DOUBLES.replace('doubles', 'makes twice as much')]],
    ['renamed by the dozen', [table('doubles', '[[1, 2], [2, 4]]')], [table('twice', '[[1, 2], [2, 4]]')]],
    ['put in a group', [DOUBLES], [`test.describe('numbers', () => { ${DOUBLES} });`]],
    ['renumbered', [DOUBLES.replace('doubles', 'halve (line 1)')], [DOUBLES.replace('doubles', 'halve (line 3)')]],
  ])('one that is %s is not lost', async (_, old, now) => {
    const proof = await prove(tests(...old), tests(...now), REPRO, SUITE);
    expect(proof).toMatchObject({ verdict: 'proven', warnings: [], suite: { gone: [], old_form_failures: [] } });
  });

  test.each([
    ['gives way to the new test', [DOUBLES], [ADDS]],
    ['is renamed and gutted', [DOUBLES], ["test('twice', () => double(2));", ADDS]],
    ['is a row that gives way to another', [table('doubles', '[[2, 4]]')], [table('doubles', '[[5, 15]]')]],
  ])('one that the fix breaks is lost if it %s', async (_, old, now) => {
    const proof = await prove(tests(...old), { ...BREAKS_DOUBLE, ...tests(...now) }, REPRO, SUITE);
    expect(proof).toMatchObject({ verdict: 'regressed', suite: { gone: [expect.stringContaining('doubles')] } });
  });

  test('one that asserted the bug is replaced, with a warning', async () => {
    const before = {
      'src/math.js': 'exports.double = (a) => { if (!a) throw new Error("none"); return a * 2; };',
      ...tests(DOUBLES, "test('rejects zero', () => throws(() => double(0)));"),
    };
    const proof = await prove(
      before,
      tests(DOUBLES, "test('accepts zero', () => equal(double(0), 0));"),
      SUITE[1],
      SUITE,
    );
    expect([proof.verdict, kinds(proof)]).toEqual(['proven', ['test_replaced tests/math.test.js:4']]);
  });

  test.each([
    ["equal(double(2, 'old'), 4)", 'proven'],
    ['equal(double(2) && 4, 4)', 'regressed'],
  ])('beside one that asserts a new default, one that becomes %s is %s', async (assertion, verdict) => {
    const usual = (result) => `test('usual', () => equal(double(1), ${result}));`;
    const change = {
      'src/math.js': FIXED.replace('(a) => a * 2', '(a, old) => a * (old ? 2 : 3)'),
      ...tests(usual(3), `test('doubles', () => ${assertion});`),
    };
    expect((await prove(tests(usual(2), DOUBLES), change, REPRO, SUITE)).verdict).toBe(verdict);
  });

  test.each([
    ['a timing', '$$ms', 'regressed'],
    ['a random word', '$(echo $$ | tr 0-9 g-p)', 'inconclusive'],
  ])('a broken test with %s in its name is not flaky', async (_, part, verdict) => {
    const suite = `echo 1..1; grep -q 'a \\* 2' src/math.js || printf 'not '; echo ok 1 keeps the header in ${part}`;
    expect((await prove({}, BREAKS_DOUBLE, REPRO, ['--suite', suite])).verdict).toBe(verdict);
  });
});

test('special_case reads a test that the fix leaves alone, and that the command does not name', async () => {
  const before = { ...tests(ADDS), 'run.sh': 'node --test tests/*.test.js' };
  const cheat = { 'src/math.js': BUGGY.replace('a - b', '{\n  if (a === 2 && b === 3) return 5;\n  return a - b;\n}') };
  const proof = await prove(before, cheat, 'sh run.sh');
  expect([proof.verdict, kinds(proof)]).toEqual(['proven', ['special_case src/math.js:2']]);
});

describe('untested_change', () => {
  const source = (add, double) => ({
    'src/math.js': `exports.add = (a, b) => ${add};\n\nexports.double = (a) => ${double};\n`,
  });

  test('names the hunk that no test misses', async () => {
    const proof = await prove(source('a - b', 'a'), source('a + b', 'a * 2'));
    expect([proof.verdict, kinds(proof)]).toEqual(['proven', ['untested_change src/math.js:3']]);
  });

  test('counts a changed test that the reproducer leaves out', async () => {
    const change = { ...source('a + b', 'a * 2'), 'tests/double.js': nodeTests(DOUBLES) };
    expect(kinds(await prove(source('a - b', 'a'), change))).toEqual([]);
  });

  test('builds again where a setup builds', async () => {
    const before = { ...source('a - b', 'a'), '.gitignore': 'dist', 'tests/add.js': check('../dist/math.js') };
    const proof = await prove(before, source('a + b', 'a * 2'), REPRO, ['--setup', 'mkdir -p dist; cp src/* dist']);
    expect(kinds(proof)).toEqual(['untested_change src/math.js:3']);
  });
});

test.each([
  ['node tests/test.js', ['not_in_suite tests/new.js:null']],
  ['node --test --test-reporter=tap tests/test.js', ['not_in_suite tests/new.js:null']],
  ['node tests/test.js && node tests/new.js', []],
])('not_in_suite, where the suite is %s', async (suite, expected) => {
  const proof = await prove({ 'tests/test.js': '' }, { 'tests/new.js': check() }, 'node tests/new.js', [
    '--suite',
    suite,
  ]);
  expect([proof.verdict, kinds(proof)]).toEqual(['proven', expected]);
});

test.each([
  ["require('./offset.json')", ['ignored_file src/offset.json:null']],
  ["require('./offset')", ['ignored_file src/offset.json:null']],
  ["(['offset.json'], 0)", []],
])('ignored_file, where the fix reads %s', async (offset, expected) => {
  const change = { 'src/math.js': FIXED.replace('a + b', `a + b + ${offset}`), 'src/offset.json': '0' };
  const proof = await prove({ '.gitignore': '*.json' }, change);
  expect([proof.verdict, kinds(proof)]).toEqual(['proven', expected]);
});
