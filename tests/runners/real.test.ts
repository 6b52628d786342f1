// A bare `prove` with each real runner. Gradle is left out: it takes half a minute to start, and Debian's is too old.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, realpathSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { installRoot } from '../../scripts/lib/base/places.mjs';
import { failingAssertion } from '../../scripts/lib/proof/reports/failing-assertion.ts';
import { readReport } from '../../scripts/lib/proof/reports/read.ts';
import { lacks } from '../support/needs.ts';
import { sandbox } from '../support/sandbox.ts';
import { SAMPLES } from './samples.ts';

const home = process.env.REAL_HOME;

function withNewTest(runner, programs = []) {
  const box = sandbox({ files: SAMPLES[runner].files, programs });
  box.write(SAMPLES[runner].test);
  return box;
}

async function expectProven(box, runner, compared_by, assertion) {
  const { source } = SAMPLES[runner];
  box.write({ [source]: box.read(source).replace('a - b', 'a + b') });
  const before = box.git('status', '-s', '--ignored');
  const { json } = await box.conclave(['prove', '--json']);
  expect(json).toMatchObject({ verdict: 'proven', warnings: [], suite: { compared_by, passed: 2 } });
  expect(failingAssertion(json.output.base.output)).toContain(assertion);
  expect(box.git('status', '-s', '--ignored')).toBe(before);
}

test('node:test', () => expectProven(withNewTest('node-test'), 'node-test', 'tap', '-1 !== 5'));

test.each([
  ['vitest', '.', 'junit', 'expected -1 to be 5'],
  ['jest', 'tests/tools', 'jest-json', 'Received: -1'],
  ['mocha', 'tests/tools', 'tap', '-1 !== 5'],
])('%s', (runner, installedIn, format, assertion) => {
  const box = withNewTest(runner);
  const modules = join(installRoot, installedIn, 'node_modules');
  mkdirSync(box.path('node_modules/.bin'), { recursive: true });
  for (const path of [runner, `.bin/${runner}`]) {
    symlinkSync(realpathSync(join(modules, path)), box.path(`node_modules/${path}`));
  }
  return expectProven(box, runner, format, assertion);
});

test.skipIf(lacks('python3', 'pytest'))('pytest, with a src layout that is not installed', () => {
  const box = withNewTest('pytest', ['python3']);
  box.env.PYTEST_DISABLE_PLUGIN_AUTOLOAD = '1';
  return expectProven(box, 'pytest', 'junit', 'assert -1 == 5');
});

test.skipIf(lacks('go'))('go', () => {
  const box = withNewTest('go', ['go']);
  // An empty cache would have the standard library compiled first.
  const cache = execFileSync('go', ['env', 'GOCACHE'], { encoding: 'utf8', env: { ...process.env, HOME: home } });
  box.env.GOCACHE = cache.trim();
  return expectProven(box, 'go', 'go-json', 'got -1, want 5');
});

test.skipIf(lacks('cargo', 'rustc', 'cc'))('cargo', () => {
  const box = withNewTest('cargo', ['cargo', 'rustc', 'cc', 'ld', 'as']);
  box.env.RUSTUP_HOME = process.env.RUSTUP_HOME ?? join(home, '.rustup');
  return expectProven(box, 'cargo', 'cargo', 'left: -1');
});

const repository = join(home, '.m2/repository');
const lacksMaven = lacks('mvn') || (!process.env.CI && !existsSync(join(repository, 'org/apache/maven/surefire')));

// A whole proof would start Maven ten times.
test.skipIf(lacksMaven)('maven', async () => {
  const box = withNewTest('maven', ['mvn', 'java', 'expr']);
  const { commands } = (await box.conclave(['prove', '--dry-run', '--json'])).json;
  const reports = 'target/surefire-reports';
  const run = async (command) => {
    const { stdout } = await box.exec('sh', ['-c', `${command} --offline -Dmaven.repo.local=${repository}`]);
    const written = readdirSync(box.path(reports)).map((file) => box.read(`${reports}/${file}`));
    return [failingAssertion(stdout), readReport(stdout, written).tests.map(({ status }) => status)];
  };
  expect(await run(commands.repro)).toEqual([expect.stringContaining('expected:<5> but was:<-1>'), ['failed']]);
  expect((await run(commands.suite))[1]).toEqual(['failed', 'passed']);
});
