import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { redirect } from '../../scripts/lib/proof/dependencies/paths.ts';
import { isLost, pairRuns } from '../../scripts/lib/proof/rules/compare-tests.ts';
import { expectation, judge } from '../../scripts/lib/proof/rules/judge.ts';
import { scriptsRunBy } from '../../scripts/lib/proof/rules/package-scripts.ts';
import { isTestPath, namedBy } from '../../scripts/lib/proof/rules/paths.ts';
import { nextRound, RunLog } from '../../scripts/lib/proof/rules/rounds.ts';
import { graftTests } from '../../scripts/lib/proof/rules/rust-tests.ts';
import { followers, play, worstLuck } from './luck.ts';

describe('rounds', () => {
  test.each([
    ['FFFF', '', false, 'established', 4],
    ['FFF.FFFF', '', false, 'established', 8],
    ['.', '', false, 'not_reproduced', 1],
    ['.FFFFFFF', '', true, 'established', 8],
    ['.FFFFFF', '', true, 'too_rare', 200],
    ['F', '', false, 'too_rare', 200],
    ['FFFF', '...F', false, 'not_fixed', 4],
    ['..', '.F', true, 'not_fixed', 4],
    ['.F', 'F', false, 'not_fixed', 2],
    ['..', 'F', false, 'not_reproduced', 2],
  ])('base %j and fix %j, flaky %s: %s after %i', (base, fix, flaky, end, runs) => {
    const played = play((side, { turns }) => ({ base, fix })[side][turns[`${side}_runs`]] === 'F', { flaky });
    expect([played.end, played.turns.base_runs]).toEqual([end, runs]);
  });

  test('a fix that does nothing is proven under 1% of the time, at any failure rate', () => {
    expect(worstLuck(10_000).share).toBeLessThan(0.01);
  });

  test('no periodic bug, and none of the first runs alone, can follow their order', () => {
    expect(followers(14).proven).toEqual([]);
  });

  test('sides that run apart and happen to finish in turns need no further round', () => {
    const log = new RunLog();
    for (let run = 0; run < 8; run++) log.add(run % 2 ? 'base' : 'fix', run % 2 === 1);
    expect([nextRound(log, false), nextRound(log, false, true)]).toEqual([['fix', 'base'], 'established']);
  });

  test('a hang is waited for twice, and the fix runs more often to make up for it', () => {
    expect(play((side) => side === 'base', { hangs: true })).toMatchObject({
      end: 'established',
      turns: { base_runs: 2, fix_runs: 12 },
    });
  });
});

describe('judging a run of the base', () => {
  const edit = (before, after, path = 'src/cart.js') => [{ path, before, after }];
  const addsClamp = edit('export const a = 1;', 'export const a = 1;\nexport function clamp() {}');
  const apart = '\n'.repeat(10);

  test.each([
    ['a plain failure', 'Error: wrong sum', {}, 'failed'],
    ['the expected failure', 'Error: wrong sum', { expect: 'wrong s.m' }, 'failed'],
    ['the expected failure in colour', 'wrong \u001b[31msum', { expect: '^wrong sum$' }, 'failed'],
    ['another failure', 'Error: no disk', { expect: 'wrong sum' }, 'other-failure'],
    ['a time-out', '', { expect: 'wrong sum', ended: 'timed-out' }, 'failed'],
    ['no such program', 'sh: 1: pytset: not found', { code: 127 }, 'cannot-start'],
    ['no such program, as expected', 'sh: 1: gzap: not found', { code: 127, expect: 'gzap: not found' }, 'failed'],
    ['no such script', 'npm error Missing script: "tset"', { command: 'npm run tset' }, 'cannot-start'],
    [
      'no such input',
      "Error: ENOENT: no such file or directory, open 'a.txt'",
      { command: 'node cli a.txt' },
      'failed',
    ],
    ['no build', "Cannot find module '../dist/cart.js'", { leftOut: ['dist'] }, 'unbuilt'],
    [
      'no module, below a folder like an ignored one',
      "Cannot find module '/tmp/app/a.js'",
      { leftOut: ['tmp'] },
      'failed',
    ],
    [
      'a new data file',
      "no such file or directory, open 'rates.json'",
      { edits: edit(undefined, '', 'rates.json') },
      'failed',
    ],
    ['a new module', "Cannot find module './tax'", { edits: edit(undefined, '', 'src/tax/index.js') }, 'lacks'],
    ['a new Python module', "No module named 'shop.tax'", { edits: edit(undefined, '', 'shop/tax.py') }, 'lacks'],
    ['a new dependency', "Cannot find package 'ms'", { edits: edit('{}', '{"ms":"2"}', 'package.json') }, 'lacks'],
    ['a mistyped import', "Cannot find module './txa'", { edits: edit("'./txa'", "'./tax'") }, 'failed'],
    ['a new function', 'TypeError: (0 , cart.clamp) is not a function', { edits: addsClamp }, 'lacks'],
    ['a new Go function', './a_test.go:9:2: undefined: Clamp', { edits: edit('', 'func Clamp() {}') }, 'lacks'],
    ['a new export', "does not provide an export named 'a'", { edits: edit('const a', 'export const a') }, 'lacks'],
    ['a misused value', 'items.map is not a function', { edits: edit('items.map(f)', '[items].map(f)') }, 'failed'],
    ['a new function, as expected', 'clamp is not defined', { edits: addsClamp, expect: 'clamp is not' }, 'failed'],
    [
      'a new function, with any error expected',
      'Error: clamp is not defined',
      { edits: addsClamp, expect: 'Error' },
      'lacks',
    ],
    [
      'a new function, with the title expected',
      `not ok 1 - rounds${apart}clamp is not defined`,
      { edits: addsClamp, expect: 'rounds' },
      'lacks',
    ],
    [
      'a new function beside a real failure',
      `clamp is not defined${apart}AssertionError: 1 != 2`,
      { edits: addsClamp },
      'failed',
    ],
    ['a code frame', ' 4| a();\n  | ^\n 5| expect("wrong sum")', { expect: 'wrong sum' }, 'other-failure'],
    ["Node's excerpt", 'a.js:1\nok(f(), "wrong sum")\n   ^\nRangeError', { expect: 'wrong sum' }, 'other-failure'],
    [
      'a traceback',
      '  File "a.py", line 1\n    assert f(), "wrong sum"\nKeyError',
      { expect: 'wrong sum' },
      'other-failure',
    ],
    ["a program's own table", '1 | NaN\n2 | 4', { expect: 'NaN' }, 'failed'],
  ])('%s', (_, output, { expect: pattern, edits = [], leftOut = [], ...run }, kind) => {
    const result = { command: 'make check', ended: 'exited', code: 1, passed: false, output, ms: 1, ...run };
    expect(judge(result, { expect: expectation(pattern), edits, root: '/tmp/app', leftOut }).kind).toBe(kind);
  });
});

describe('paths', () => {
  test.each(
    'tests/a.js src/a.test.ts a_test.go test_a.py src/__snapshots__/a.snap pkg/testdata/in.txt App.Tests/A.cs src/CartTest.java conftest.py repro.sh vitest.config.ts'.split(
      ' ',
    ),
  )('%s belongs to the tests', (path) => expect(isTestPath(path)).toBe(true));

  test.each(
    'src/contest.js latest/a.js src/testimony.py src/Latest.java src/snapshots/store.ts src/report.ts'.split(' '),
  )('%s is source', (path) => expect(isTestPath(path)).toBe(false));

  test.each([
    ['node ./bug.js', '.', 'bug.js', true],
    ['node "my bug.js"', 'app', 'app/my bug.js', true],
    ['python -m bug', '.', 'bug.py', true],
    ['pytest bug.py::test_a', '.', 'bug.py', true],
    ['cd app && cli --input=../in.csv', '.', 'in.csv', true],
    ['node --test checks/*.js', '.', 'checks/a.js', true],
    ['node bug.js', '.', 'src/bug.js', false],
  ])('%s in %s names %s: %s', (command, folder, path, named) => expect(namedBy(command, folder)(path)).toBe(named));

  test('absolute paths move to the worktree, quoted as the shell needs', () => {
    expect(redirect('node /app/a.js "/app/b c" /app2 /srv/app', '/app', '/my side')).toBe(
      `node '/my side'/a.js "/my side/b c" /app2 /srv/app`,
    );
  });

  test('a command runs the scripts that its scripts run', () => {
    const scripts = new Map(Object.entries({ pretest: 'tsc', test: 'npm run unit', unit: 'npm test', lint: 'x' }));
    expect([...scriptsRunBy('npm t', scripts).keys()]).toEqual(['pretest', 'test', 'unit']);
    expect(scriptsRunBy('cargo test', scripts).size).toBe(0);
  });
});

test("Rust's test modules are grafted without the code around them", () => {
  const tests = `#[cfg(test)]\nmod tests {\n  // }\n  fn t<'a>(x: &'a str) { f("}", '}', r#"}"}"#); }\n}`;
  const grafted = graftTests(
    'fn old() {}\n#[cfg(test)]\nmod tests { }\nfn end() {}\n',
    `fn new() {}\n${tests}\nfn later() {}`,
  );
  expect(grafted).toBe(`fn old() {}\n\nfn end() {}\n\n${tests}\n`);
  expect(graftTests('fn old() {}', 'fn new() {}')).toBe('fn old() {}');
});

describe('pairing two runs of a suite', () => {
  const run = (tests, passed = true) => ({ passed, report: { tests } });
  const results = fc.array(
    fc.record({ name: fc.constantFrom('a', 'b', 'c'), status: fc.constantFrom('passed', 'failed', 'skipped') }),
  );

  test('adding tests loses none, even among tests of one name', () => {
    fc.assert(fc.property(results, results, (old, added) => !pairRuns(run(old), run([...added, ...old])).some(isLost)));
  });

  test('a pass fewer is always a loss', () => {
    const passed = { name: 'a', status: 'passed' };
    fc.assert(fc.property(results, (rest) => pairRuns(run([passed, ...rest]), run(rest)).some(isLost)));
  });

  test('a failure that the report does not show counts by its exit code', () => {
    const tests = [{ name: 'a', status: 'passed' }];
    expect(pairRuns(run(tests), run(tests, false)).filter(isLost)).toMatchObject([{ name: 'the suite as a whole' }]);
  });
});
