import { describe, expect, test } from 'vitest';
import { chooseCommands } from '../../scripts/lib/runners/choose.ts';
import { loadRunners } from '../../scripts/lib/runners/registry.ts';
import { SAMPLES } from './samples.ts';

const runners = loadRunners();

function choose(old, edits = {}, folder = '.') {
  const files = (texts) => ({ paths: Object.keys(texts), texts: new Map(Object.entries(texts)) });
  const changed = Object.keys(edits);
  return chooseCommands(runners, {
    before: files(old),
    now: files({ ...old, ...edits }),
    changed,
    candidates: changed,
    folder,
  });
}

const manifest = (scripts, more = {}) => JSON.stringify({ scripts, ...more });
const IT = "import { it } from 'node:test';\nit('adds', () => {});";
const TAP = '--test-reporter=tap';
const VITEST = '--run --reporter=default --reporter=junit --outputFile.junit=.conclave/tests.xml';
const PYTEST = 'python3 -m pytest --junitxml=.conclave/tests.xml';
const GRADLE = '--no-daemon --no-build-cache --console=plain --continue';
const PY = 'def test_a(): pass';
const RUST = '#[test]\nfn a() {}';
const JAVA = 'public class ATest { @Test void a() {} }';

test('every runner has a sample, for which it finds both commands', () => {
  expect(Object.keys(SAMPLES).sort()).toEqual(runners.map(({ name }) => name).sort());
  for (const { files, test: added } of Object.values(SAMPLES)) {
    const found = { repro: expect.stringMatching(/new|Adds/i), suite: expect.any(String), tests: Object.keys(added) };
    expect(choose(files, added)).toMatchObject(found);
  }
});

describe('a test script', () => {
  test.each([
    [{ test: 'node --test' }, `npm test -- ${TAP}`, `node --test ${TAP} test/a.js`],
    [
      { test: 'TZ=UTC node --import ./setup.js --test --test-reporter spec "test/*.js"' },
      `TZ=UTC node --import ./setup.js --test ${TAP} "test/*.js"`,
      `TZ=UTC node --import ./setup.js --test ${TAP} test/a.js`,
    ],
    [
      { test: 'c8 --100 node --test $(find test -name "*.js")' },
      `npm test --node-options=${TAP}`,
      `node --test ${TAP} test/a.js`,
    ],
    [
      { test: 'nyc --reporter html mocha -r ./setup.js --recursive test -R dot --bail' },
      "npx -c 'nyc --reporter html mocha -r ./setup.js --recursive --reporter tap test'",
      'npx --no-install mocha -r ./setup.js --recursive --reporter tap test/a.js',
    ],
    [
      { pretest: 'tsc', test: 'node --experimental-vm-modules node_modules/jest/bin/jest.js --coverage' },
      'npm test -- --json',
      'npm run pretest && node --experimental-vm-modules node_modules/jest/bin/jest.js --json --coverage=false --runTestsByPath test/a.js',
    ],
    [
      { test: 'pnpm lint && rimraf out && npm run unit -- --globals', lint: 'eslint .', unit: 'vitest watch' },
      `npx -c 'rimraf out' && npx --no-install vitest --globals ${VITEST} && npm run lint`,
      `npx -c 'rimraf out' && npx --no-install vitest --globals ${VITEST} test/a.js`,
    ],
    [
      { test: 'run-s e2e unit', e2e: 'mocha -t 9000 e2e', unit: 'mocha ./test/' },
      'npx --no-install mocha -t 9000 --reporter tap e2e && npx --no-install mocha --reporter tap ./test/',
      'npx --no-install mocha --reporter tap test/a.js',
    ],
    [
      { test: 'eslint --plugin mocha . && ./node_modules/.bin/mocha' },
      "./node_modules/.bin/mocha --reporter tap && npx -c 'eslint --plugin mocha .'",
      './node_modules/.bin/mocha --reporter tap test/a.js',
    ],
    [{ test: 'env TZ=UTC mocha' }, 'npm test -- --reporter tap', "npx -c 'env TZ=UTC mocha --reporter tap test/a.js'"],
    [{ test: 'tsc && node --test dist/' }, `npm test --node-options=${TAP}`, `npm test --node-options=${TAP}`],
    [{ test: 'node test/all.js || exit 1' }, 'npm test', `node --test ${TAP} test/a.js`],
    [{ test: 'npm test' }, 'npm test', `node --test ${TAP} test/a.js`],
    [{ test: 'echo "Error: no test specified" && exit 1' }, `node --test ${TAP}`, `node --test ${TAP} test/a.js`],
  ])('%j keeps its options', (scripts, suite, repro) => {
    expect(choose({ 'package.json': manifest(scripts) }, { 'test/a.js': IT })).toMatchObject({ suite, repro });
  });

  test('that the change narrows is written out as it was', () => {
    const script = (targets) => ({ 'package.json': manifest({ test: `mocha --bail ${targets}` }) });
    expect(choose(script('test'), script('test/a.js')).suite).toBe('npx --no-install mocha --reporter tap test');
  });

  test('that is absent or broken gives way to the dependencies', () => {
    const files = { 'package.json': manifest({}, { devDependencies: { jest: '30' } }), 'a.test.js': IT };
    expect(choose(files).suite).toBe('npx --no-install jest --json');
    expect(choose({ ...files, 'package.json': '{' }).suite).toBe(`node --test ${TAP}`);
  });
});

describe('the changed tests', () => {
  const project = { 'package.json': manifest({ test: 'node --test' }), 'test/old.js': IT };

  test('leave out helpers, fixtures, and source with the name of a test', () => {
    const others = {
      'src/ab-test.js': 'export const pick = (id) => /a/.test(id);',
      'test/helper.js': "exports.same = require('assert').equal;",
      'test/fixtures/b.test.js': IT,
    };
    expect(choose(project, { ...others, "test/it's $HOME.js": IT }).repro).toBe(
      `node --test ${TAP} 'test/it'\\''s $HOME.js'`,
    );
  });

  test('are the whole suite where only their data changed', () => {
    const { repro, suite } = choose(project, { 'test/cases.json': '[]' });
    expect(repro).toBe(suite);
  });

  test('are missed with a reason', () => {
    expect(choose(project, { 'src/a.js': '' })).toMatchObject({ repro: null, reasons: { repro: /No test/ } });
    const ruby = choose({ Gemfile: '' }, { 'spec/a_spec.rb': '' });
    expect(ruby).toMatchObject({ repro: null, suite: null, lint: null, build: null });
    expect(ruby.reasons.repro).toContain('spec/a_spec.rb');
  });

  test.each([
    [{ 'src/shop/a.py': '' }, { 'tests/test_a.py': PY }, `${PYTEST} -o pythonpath=src tests/test_a.py`],
    [
      { 'pytest.ini': 'addopts = -x\n  --cov=shop\npythonpath = src', 'src/a.py': '' },
      { 'a_test.py': PY, 'tests/conftest.py': '' },
      `${PYTEST} --maxfail=0 --cov-fail-under=0 a_test.py`,
    ],
    [
      { 'go.mod': '' },
      { 'tax/a_test.go': 'func TestMain(m) {}\nfunc TestA(t) {}\nfunc ExampleB() {}' },
      "go test -json -count=1 '-run=^(TestA|ExampleB)$' ./tax",
    ],
    [
      { 'go.mod': '', 'a_test.go': 'var cases = 1\nfunc TestA(t) {\n}' },
      { 'a_test.go': 'import "os"\nvar cases = 1\nfunc TestA(t) {\n}\n\n// New.\nfunc TestB(t) {\n}' },
      "go test -json -count=1 '-run=^(TestB)$' ./",
    ],
    [
      { 'go.mod': '', 'a_test.go': 'var cases = 1\nfunc TestA(t) {\n}' },
      { 'a_test.go': 'var cases = 2\nfunc TestA(t) {\n}\nfunc TestB(t) {\n}' },
      "go test -json -count=1 '-run=^(TestA|TestB)$' ./",
    ],
    [{ 'go.mod': '' }, { 'a_test.go': 'var cases = 1' }, 'go test -json -count=1 ./'],
    [
      { 'Cargo.toml': '', 'src/lib.rs': '' },
      { 'src/a.rs': RUST, 'tests/b/main.rs': RUST },
      'cargo test --no-fail-fast --lib --test b',
    ],
    [{ 'Cargo.toml': '', 'src/main.rs': '' }, { 'src/a.rs': RUST }, 'cargo test --no-fail-fast --bins'],
    [{ 'Cargo.toml': '', 'src/lib.rs': `old\n${RUST}` }, { 'src/lib.rs': `new\n${RUST}` }, null],
    [{ 'setup.py': '', 'tests/requirements.txt': '' }, { 'tests/test_a.py': PY }, `${PYTEST} tests/test_a.py`],
    [
      { 'pom.xml': '', 'build.gradle': '', mvnw: '' },
      { 'src/test/java/ATest.java': JAVA },
      './mvnw -B test -Dtest=ATest',
    ],
  ])('in %j, with %j', (old, edits, repro) => expect(choose(old, edits).repro).toBe(repro));
});

describe('a workspace', () => {
  const members = {
    'packages/api/package.json': manifest({ test: 'node --test', lint: 'eslint .' }),
    'packages/web/package.json': manifest({ test: 'jest' }),
    'packages/web/src/a.js': '',
    'examples/shop/package.json': manifest({ test: 'jest' }),
  };
  const edits = { 'packages/api/test/a.js': IT };
  const api = `npm test -- ${TAP}`;

  test.each([{}, { test: 'npm test --workspaces' }, { test: 'pnpm -r test' }, { test: 'turbo run test' }])(
    'with the scripts %j runs every member, whichever fails',
    (scripts) => {
      expect(choose({ 'package.json': manifest(scripts), 'tools/a.test.js': IT, ...members }, edits)).toMatchObject({
        repro: `cd packages/api && node --test ${TAP} test/a.js`,
        suite: `failed=0; (cd packages/api && ${api}) || failed=1; (cd packages/web && npm test -- --json) || failed=1; exit $failed`,
        lint: 'cd packages/api && npm run lint',
      });
    },
  );

  test('still runs a member whose script the change takes away', () => {
    expect(choose(members, { 'packages/web/package.json': '{}' }).suite).toContain('cd packages/web');
  });

  test("gives the member's own commands to a user who stands in it", () => {
    const files = { 'package.json': manifest({}), ...members };
    expect(choose(files, edits, 'packages/api').suite).toBe(api);
    expect(choose(files, {}, 'packages/web/src').suite).toBe('cd .. && npm test -- --json');
  });

  test('with one runner at its root leaves members without a script to that', () => {
    const files = { 'package.json': manifest({ test: 'vitest' }), 'a/package.json': '{}' };
    expect(choose(files, { 'a/a.test.ts': IT })).toMatchObject({
      repro: `npx --no-install vitest ${VITEST} a/a.test.ts`,
      suite: `npm test -- ${VITEST}`,
    });
  });

  test.each([
    [
      { 'Cargo.toml': '[workspace]', 'a/Cargo.toml': '' },
      { 'a/tests/b.rs': RUST },
      { repro: 'cd a && cargo test --no-fail-fast --test b', suite: 'cargo test --no-fail-fast --workspace' },
    ],
    [
      { 'pom.xml': '<modules>', 'a/pom.xml': '' },
      { 'a/src/test/java/ATest.java': JAVA },
      {
        repro: expect.stringMatching(/^mvn .*NoSpecifiedTests=false -Dtest=ATest$/),
        build: 'mvn -B -DskipTests package',
      },
    ],
    [
      { 'settings.gradle.kts': 'include("a:b")', 'a/b/build.gradle.kts': '', gradlew: '' },
      { 'a/b/src/test/java/shop/ATest.java': JAVA },
      { repro: `./gradlew ${GRADLE} --info :a:b:test --tests ATest`, suite: `./gradlew ${GRADLE} test` },
    ],
    [
      { 'go.work': '', 'a/go.mod': '', 'a/a_test.go': '', 'b/go.mod': '', 'b/b_test.go': '' },
      {},
      { suite: expect.stringMatching(/cd a && go test.*cd b && go test/), lint: expect.stringContaining('go vet') },
    ],
    [
      { 'pyproject.toml': '[tool.ruff]', 'test_a.py': PY, 'web/package.json': manifest({ test: 'jest' }) },
      { 'web/a.js': '' },
      { suite: expect.stringMatching(/pytest.*cd web && npm test/), lint: 'ruff check .' },
    ],
    [
      { 'package.json': manifest({ build: 'tsc' }), 'test_a.py': PY },
      {},
      { suite: expect.stringContaining('pytest'), build: 'npm run build' },
    ],
  ])('of %j', (old, changes, commands) => expect(choose(old, changes)).toMatchObject(commands));
});

test.each(['', 'packages/a/'])('the runners with a manifest in "%s" find the lint and build that all would', (at) => {
  const tools = { 'ruff.toml': '', 'package.json': manifest({ lint: 'biome check', build: 'tsc' }) };
  for (const texts of [...Object.values(SAMPLES).map(({ files }) => files), { 'tox.ini': '[flake8]' }]) {
    for (const own of [texts, { ...texts, ...tools }]) {
      const all = {
        ...Object.fromEntries(Object.entries(own).map(([path, text]) => [at + path, text])),
        'test_a.py': PY,
      };
      const now = { paths: Object.keys(all), texts: new Map(Object.entries(all)) };
      const few = loadRunners(new Set(now.paths.map((path) => path.split('/').at(-1))));
      const { lint, build } = choose(all);
      expect(few.length).toBeLessThan(runners.length);
      expect(chooseCommands(few, { now, before: now, changed: [], candidates: [], folder: '.' })).toMatchObject({
        lint,
        build,
      });
    }
  }
});
