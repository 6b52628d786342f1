import { expect, test } from 'vitest';
import { assertionLine, failingAssertion } from '../../scripts/lib/proof/reports/failing-assertion.ts';
import { clipped } from '../../scripts/lib/proof/sides/clipped.ts';

const event = (Action, Test, Output) => JSON.stringify({ Action, Package: 'shop', Test, Output });
const noise = (word) => Array.from({ length: 400 }, (_, at) => `${word} number ${at} went well`);

/** Lines with a `+` before them are to be shown, and the others not. */
const LOGS = {
  'node:test as TAP': `not ok 1 - later # TODO
+not ok 2 - adds
  ---
  duration_ms: 5.3
+  error: |-
+    -1 !== 5
  stack: |-
+    TestContext.<anonymous> (/shop/new.test.js:3:41)
    Test.run (node:internal/test_runner/test:796:25)
  ...
not ok 3 - second`,
  'a file that dies under node:test': `+# TypeError: add is not a function
+#     at Object.<anonymous> (/shop/new.test.js:1:1)
# Node.js v20.20.2
not ok 1 - /shop/new.test.js
  ---
  exitCode: 1
  error: 'test failed'
  ...`,
  'node:test for people': '+✖ adds (10ms)\n+  AssertionError [ERR_ASSERTION]: -1 !== 5\n✔ other (1ms)',
  vitest: '   × adds 3ms\n⎯⎯⎯ Failed Tests 1 ⎯⎯⎯\n+ FAIL  new.test.js > adds\n+AssertionError: expected -1\n⎯⎯⎯[1/1]⎯',
  jest: `{"numFailedTestSuites":1,"message":"Error: no"}
  ● Console
FAIL new.test.js
+  ● adds
+    Expected: 5
Test Suites: 1 failed`,
  mocha: '  1) adds\n+  2 failing\n+  1) adds:\n+     AssertionError: -1 !== 5\n  2) second:',
  pytest: `=== FAILURES ===
+____ test_adds ____
    def test_adds():
+>       assert add(2, 3) == 5
+E       assert -1 == 5
+tests/test_new.py:4: AssertionError
=== short test summary info ===`,
  unittest: '+FAIL: test_adds (test_new.Sums.test_adds)\n+AssertionError: -1 != 5\nRan 2 tests in 0.1s',
  'go test': '--- FAIL: TestA (0.00s)\n+--- FAIL: TestA/x\n+    a_test.go:4: got -1\nFAIL',
  cargo: `test adds ... FAILED
+---- adds stdout ----
+thread 'adds' panicked at tests/new.rs:2:13:
+  left: -1
note: run with \`RUST_BACKTRACE=1\``,
  rustc: '+error[E0425]: cannot find function `sum`\n+ --> src/lib.rs:9:5\n',
  Maven: `[ERROR] Tests run: 1, Failures: 1 <<< FAILURE!
+[ERROR] shop.NewTest.adds -- Time elapsed: 0.01 s <<< FAILURE!
+java.lang.AssertionError: expected:<5> but was:<-1>
\tat org.junit.Assert.fail(Assert.java:89)
+\tat shop.NewTest.adds(NewTest.java:2)
`,
  'node:test in a hang': `+# KEYBOARD_INTERRUPT: Script execution was interrupted
+#     at exports.add (/shop/math.js:1:27)
not ok 1 - /shop/new.test.js
  error: 'test failed'
  ...`,
  'pytest in a hang': '+!!!! KeyboardInterrupt !!!!\n+/shop/math.py:3: KeyboardInterrupt\n(to show a full traceback',
  'Go in a hang': `goroutine 1 [chan receive]:
runtime.gopark()
\t/go/src/runtime/proc.go:462 +0xce

+goroutine 7 [sleep]:
shop.Add(...)
+\t/shop/math.go:3
`,
  Gradle: '> Task :test FAILED\n+NewTest > adds FAILED\n+    java.lang.AssertionError at NewTest.java:2\n',
};

test.each(Object.entries(LOGS))('the failure of %s is found deep in a log, and outlasts its clipping', (_, marked) => {
  const wanted = marked.match(/(?<=^\+).*/gm).join('\n');
  const output = [...noise('early'), marked.replace(/^\+/gm, ''), ...noise('late')].join('\r\n');
  expect(failingAssertion(output)).toBe(wanted);
  expect(failingAssertion(clipped({ output, passed: false }).output)).toBe(wanted);
});

test("Go's events become the messages of the test that failed", () => {
  const said = (name, text) => [event('output', name, `=== NAME  ${name}\n`), event('output', name, `${text}\n`)];
  const events = [...said('TestA', '    a_test.go:4: got -1'), ...said('TestB', '    b_test.go:1: fine')];
  const ends = [event('pass', 'TestB'), event('output', 'TestA', '--- FAIL: TestA (0s)\n'), event('fail', 'TestA')];
  expect(failingAssertion([...events, ...ends].join('\n'))).toBe('--- FAIL: TestA\n    a_test.go:4: got -1');
});

test('a test that is asked for goes before one that failed earlier', () => {
  const log = 'not ok 1 - old\n  error: known\nnot ok 2 - rounds\n  error: new\n1..2';
  expect(failingAssertion(log, ['cart > rounds'])).toBe('not ok 2 - rounds\n  error: new');
});

test('a log of no known kind gives its end, and a long failure its two ends', () => {
  expect(failingAssertion(noise('step').join('\n'))).toMatch(/^…\nstep number 377 .*399 went well$/s);
  expect(failingAssertion(['Error: wrong', ...noise('diff')].join('\n'))).toMatch(/^Error: wrong\n.*\n…\n.*399/s);
  expect(failingAssertion('')).toBe('');
});

test('a TAP log with no failure gives its results without their times', () => {
  const timing = "  ---\n  duration_ms: 12.503817\n  type: 'test'\n  ...";
  const log = `ok 1 - adds\n${timing}\nok 2 - refunds # SKIP\n${timing}\n1..2\n# skipped 1\n# duration_ms 212.503802`;
  expect(failingAssertion(log)).toBe('ok 1 - adds\nok 2 - refunds # SKIP\n1..2\n# skipped 1');
});

test.each([
  ['____ test_cents ____\n>   assert cents == 5\nE   assert 4 == 5\ntest_a.py:3: AssertionError', 'assert 4 == 5'],
  ['not ok 1 is equal\n  expected: |-\n    5\n  actual: |-\n    4\n  at: Test (a.js:3:1)', 'expected: 5 actual: 4'],
  ['--- FAIL: TestCents\n    a_test.go:3: got 4, want 5', 'a_test.go:3: got 4, want 5'],
  ['AssertionError: 4 !== 5\n    at Object.<anonymous> (a.js:3:1)', 'AssertionError: 4 !== 5'],
  ['not ok 1 is equal\n  at: Test (a.js:3:1)', 'not ok 1 is equal'],
])('on one line, %j is %j', (failure, line) => {
  expect(assertionLine(failure)).toBe(line);
});
