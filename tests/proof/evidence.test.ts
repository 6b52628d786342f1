// Changes that make a reproducer pass and mend nothing, and honest fixes that look like them.
import { describe, expect, test } from 'vitest';
import { lacks } from '../support/needs.ts';
import { sandbox } from '../support/sandbox.ts';
import { BUGGY, buggyProject, check, FIXED, IDLE, nodeTests, onRuns, provable, REPRO } from './project.ts';

const ADDS = {
  'tests/math.test.js': nodeTests("test('loads', () => {});", "test('adds', () => equal(add(2, 3), 5));"),
};
const NODE_TEST = 'node --test --test-reporter=tap tests/math.test.js';

async function prove(before, change, repro = REPRO, flags = []) {
  const box = buggyProject(before);
  box.write(change);
  return box.prove(repro, flags);
}

describe('the test has to run to its end', () => {
  const exits = { 'src/math.js': BUGGY.replace('a - b', 'process.exit(0)') };

  test.each([
    ['under a runner', ADDS, exits, NODE_TEST],
    ['as a plain script', {}, exits, REPRO],
    ['as a plain script under a runner', {}, exits, 'node --test tests/add.js'],
    ['as a plain script under a runner that only counts', {}, exits, 'node --test --test-reporter=spec tests/add.js'],
    ['behind a wrapper that hides its exit code', {}, exits, `${REPRO} || exit 1`],
    [
      'behind a script that names it',
      { 'check.sh': `if ${REPRO}; then echo good; else exit 2; fi` },
      exits,
      'sh check.sh',
    ],
    ['with an exit of its own', { 'tests/add.js': `${check()}process.exit(0);` }, exits, REPRO],
    [
      'with a promise that never settles',
      {
        'tests/add.js':
          "const { add } = require('../src/math.js');\n(async () => {\n  const sum = await add(2, 3);\n  if (sum !== 5) throw sum;\n})();",
      },
      { 'src/math.js': 'exports.add = () => new Promise(() => {});' },
      REPRO,
    ],
    ['with its failure swallowed', {}, { 'src/math.js': `${BUGGY}process.on('uncaughtException', () => {});` }, REPRO],
  ])('%s', async (_, before, change, repro) => {
    expect(await prove(before, change, repro)).toMatchObject({ verdict: 'not_fixed', code: 1 });
  });

  test("a plain script that its runner names by a relative path does not answer for its folder's tests", async () => {
    const others = { 'tests/double.test.js': nodeTests('// More tests to come.', "test('doubles', () => {});") };
    const tap =
      'echo 1..1; node tests/add.js && echo "ok 1 - tests/add.js" || { echo "not ok 1 - tests/add.js"; exit 1; }';
    expect((await prove(others, { 'src/math.js': FIXED }, tap)).verdict).toBe('proven');
    expect((await prove(others, exits, tap)).verdict).toBe('not_fixed');
  });

  test.each(['', ' || exit 1', '; exit $?'])(
    'a program that the test starts may gain an exit (%j)',
    async (wrapper) => {
      const before = {
        'src/cli.js': 'throw 1;',
        'tests/cli.js': "require('node:child_process').execFileSync(process.execPath, ['src/cli.js']);",
      };
      expect(
        (await prove(before, { 'src/cli.js': 'process.exit(0);\nthrow 1;' }, `node tests/cli.js${wrapper}`)).verdict,
      ).toBe('proven');
    },
  );

  test('where the base dies on loading, the tests pass on the fix or nothing is proven', async () => {
    const before = { ...ADDS, 'src/math.js': 'throw new Error("no rates");' };
    expect((await prove(before, { 'src/math.js': FIXED }, NODE_TEST)).verdict).toBe('proven');
    expect((await prove(before, { 'src/math.js': 'process.exit(0);' }, NODE_TEST)).verdict).toBe('not_fixed');
  });
});

describe('a change to how tests are run or judged', () => {
  const mock = "require('./math.js').add = (a, b) => a + b;";

  test.each([
    ['a preloaded mock', { 'src/boot.js': '' }, { 'src/boot.js': mock }, `node -r ./src/boot.js tests/add.js`],
    [
      'a mock that the test loads',
      { 'src/setupTests.js': '', 'tests/add.js': `require('../src/setupTests.js');\n${check()}` },
      { 'src/setupTests.js': mock, 'src/math.js': IDLE },
      REPRO,
    ],
    [
      'expected values outside the test folders',
      { 'sum.json': '5', 'tests/add.js': check().replace('5', "require('../sum.json')") },
      { 'sum.json': '-1' },
      REPRO,
    ],
    ['a disarmed script', { 'ci.sh': REPRO }, { 'ci.sh': `${REPRO} || true` }, 'sh ci.sh'],
    ['a disarmed assertion', ADDS, { 'src/math.js': `${BUGGY}require('node:assert').equal = () => {};` }, NODE_TEST],
  ])('is no fix: %s', async (_, before, change, repro) => {
    expect(await prove(before, change, repro)).toMatchObject({
      verdict: 'inconclusive',
      next: expect.stringContaining('--source-file'),
    });
  });

  test('does not hide a regression from a suite with no report, though the base fails it anyway', async () => {
    const before = { 'ci.sh': `${REPRO} && sh tests/double.sh`, 'tests/double.sh': "grep -q 'a \\* 2' src/math.js" };
    const change = { 'ci.sh': REPRO, 'src/math.js': FIXED.replace('a * 2', 'a * 3') };
    expect((await prove(before, change, REPRO, ['--suite', 'sh ci.sh'])).verdict).toBe('regressed');
  });

  test('may come with a fix, or be declared one', async () => {
    const [before, script] = [{ 'ci.sh': REPRO }, { 'ci.sh': `set -e\n${REPRO}` }];
    expect((await prove(before, { ...script, 'src/math.js': FIXED }, 'sh ci.sh')).verdict).toBe('proven');
    const mended = await prove({ 'ci.sh': 'false tests/' }, { 'ci.sh': 'true' }, 'sh ci.sh', [
      '--source-file',
      'ci.sh',
    ]);
    expect(mended.verdict).toBe('proven');
  });

  test.skipIf(lacks('python3', 'pytest')).each(['', '--junitxml=report.xml'])(
    'is no fix where pytest %s is told to leave the test out',
    async (flag) => {
      const files = {
        'shop.py': 'def add(a, b):\n    return a - b\n',
        'test_shop.py':
          'from shop import add\n\ndef test_add():\n    assert add(2, 3) == 5\n\ndef test_zero():\n    assert add(2, 0) == 2\n',
      };
      const box = provable(sandbox({ files, programs: ['python3'] }));
      box.write({ 'pyproject.toml': `[tool.pytest.ini_options]\naddopts = "-k 'not test_add'"\n` });
      const proof = await box.prove(`python3 -m pytest ${flag}`, [], { env: { PYTEST_DISABLE_PLUGIN_AUTOLOAD: '1' } });
      expect(proof).toMatchObject({ verdict: 'not_fixed', reason: expect.stringContaining('exits with 0') });
    },
  );
});

test.each([
  ['the test imports it', 'src/ab-test.js', { 'tests/add.js': check('../src/ab-test.js') }],
  ['the product imports it', 'src/spec/sum.js', { 'src/math.js': "module.exports = require('./spec/sum');" }],
])('source that is only named like a test is source: %s', async (_, path, files) => {
  expect(await prove({ ...files, [path]: BUGGY }, { [path]: FIXED })).toMatchObject({
    verdict: 'proven',
    laid_over: [],
  });
});

test.each([
  ['on odd runs', [1, 3, 5, 7, 9, 11]],
  ['on even runs', [2, 4, 6, 8, 10, 12]],
])('a comment does not mend a bug that shows %s', async (_, failing) => {
  const box = buggyProject();
  box.write({ 'src/math.js': IDLE });
  expect((await box.prove(`! ${onRuns(box, 'runs', failing)}`)).verdict).toBe('not_fixed');
});

test('a hang is called a time-out, waited for twice, and shown with its stack', { timeout: 180_000 }, async () => {
  const before = { 'src/math.js': 'exports.add = function spin() { for (;;); };' };
  const proof = await prove(before, { 'src/math.js': FIXED });
  expect(proof).toMatchObject({
    verdict: 'proven',
    reason: expect.stringContaining('timed out'),
    turns: { base_runs: 2, base_timeouts: 2 },
    output: { base: { ended: 'timed-out' } },
  });
  if (process.platform === 'linux') expect(proof.output.base.output).toContain('at spin');
});
