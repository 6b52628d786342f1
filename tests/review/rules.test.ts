import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { anchorAt, follow } from '../../scripts/lib/protocols/review/anchor.ts';
import { readClaim } from '../../scripts/lib/protocols/review/answers.ts';
import { parseDiff, splitDiff } from '../../scripts/lib/protocols/review/diff.ts';
import { mergeLedgers } from '../../scripts/lib/protocols/review/ledger.ts';
import { mergeClaims } from '../../scripts/lib/protocols/review/merge.ts';
import { judgeRerun, judgeTest } from '../../scripts/lib/protocols/review/test-result.ts';
import { excluder } from '../../scripts/lib/protocols/review/unread.ts';

describe('claims', () => {
  const claim = ([member, line, title, quote = `line${line}();`], fresh = false) => {
    const place = { path: 'a.js', line, quote, fresh, anchor: { path: 'a.js', line, own: [quote] } };
    return { member, line, title, quote, detail: '', severity: 'high', place };
  };
  const count = (claims) =>
    mergeClaims(
      claims.map((each) => claim(each)),
      [],
      '',
    ).length;

  test.each([
    [
      1,
      [
        ['a', 124, 'The retry counter is never reset'],
        ['b', 126, 'Retries stop for good, as the counter is not reset'],
        ['c', 132, 'Counter not reset after a success'],
      ],
    ],
    [
      2,
      [
        ['a', 124, 'The retry counter is never reset'],
        ['b', 124, 'The token is logged'],
      ],
    ],
    [
      2,
      [
        ['a', 124, 'The retry counter is never reset'],
        ['b', 424, 'The retry counter is never reset'],
      ],
    ],
    [
      2,
      [
        ['a', 124, 'Missing await'],
        ['a', 132, 'Missing await'],
      ],
    ],
    [
      2,
      [
        ['a', 124, 'No null check on user', 'user.name'],
        ['b', 132, 'No null check on order', 'order.total'],
      ],
    ],
    [
      2,
      [
        ['a', 124, 'Missing await'],
        ['a', 125, 'Missing await'],
      ],
    ],
    [
      2,
      [
        ['a', 124, 'Missing await'],
        ['b', 126, 'Missing await'],
        ['b', 132, 'Missing await'],
      ],
    ],
  ])('%i findings come of %j', (expected, claims) => expect(count(claims)).toBe(expected));

  describe('after a dismissal', () => {
    const known = claim(['a', 10, 'No null check on user', 'user.name']);
    const [dismissed] = mergeClaims([known], [], '').map((each) => ({ ...each, state: 'dismissed' }));
    const reworded = claim(['b', 10, 'Guests crash the page', 'user.name']);
    const wider = claim(['b', 9, 'The total is never saved', 'total = 0'], true);
    wider.place.anchor.own.push('user.name');

    test.each([
      ['other words on its line', [reworded], []],
      ['like words two lines on', [claim(['b', 12, 'A null check on user is missing'])], []],
      ['the same mistake in new code', [claim(['b', 12, 'No null check on user'], true)], [12]],
      ['the same mistake about the next line', [claim(['b', 11, 'No null check on order', 'order.total'])], [11]],
      ['it, and its like on the next line', [known, claim(['a', 11, 'No null check'])], [11]],
      ['it, and another defect of its line', [known, claim(['a', 10, 'The name is not escaped', 'user.name'])], [10]],
      ['new code, in a quote that reaches its line', [wider], [9]],
    ])('a seat that gives %s', (_, claims, lines) => {
      const [{ repeats = [] }, ...raised] = mergeClaims(claims, [dismissed], '');
      expect(raised.map((finding) => finding.claims[0].line)).toEqual(lines);
      expect(repeats).toHaveLength(claims.length - lines.length);
    });
  });

  test.each([
    ['non-blocking', 'low'],
    ['Low (security)', 'low'],
    ['overflow: CRITICAL', 'critical'],
    ['sev_high', 'high'],
    ['unheard of', 'medium'],
  ])('a severity of %s is %s', (severity, read) => expect(readClaim({ severity }, false).severity).toBe(read));

  test('anything at all can be read as one', () => {
    const keys = fc.constantFrom('path', 'line', 'quote', 'severity', 'title', 'test', 'code');
    fc.assert(
      fc.property(fc.oneof(fc.jsonValue(), fc.dictionary(keys, fc.jsonValue())), (entry) => {
        expect(readClaim(entry, true)).toMatchObject({ title: expect.any(String), line: expect.any(Number) });
      }),
    );
  });
});

describe('an anchor', () => {
  const twin = (name) => `function ${name}(user) {\n  check(user.role);\n  return db.run(user);\n}\n`;
  const FILE = `import db from 'db';\n\n${twin('list')}\n${twin('wipe')}`;
  const onWipe = anchorAt('a.js', FILE.split('\n'), 9, 1);
  const inWipe = (from, to) => FILE.replace(twin('wipe'), twin('wipe').replace(from, to));

  test.each([
    ['lines come above it', { 'a.js': `// One.\n// Two.\n${FILE}` }, 'a.js:11 same'],
    [
      'it is formatted and commented',
      { 'a.js': inWipe('  check(user.role);', '    check( user.role );\n  // Why.') },
      'a.js:9 same',
    ],
    ['its twin is edited', { 'a.js': FILE.replace('user.role', 'user.rank') }, 'a.js:9 same'],
    ['the file is renamed', { 'b.js': FILE, 'c.js': twin('other') }, 'b.js:9 same'],
    ['a guard comes before it', { 'a.js': inWipe('  check', '  if (!user) return;\n  check') }, 'a.js:10 block'],
    ['it is edited, and its twin is not', { 'a.js': inWipe('role', 'rank') }, 'a.js:9 line'],
    ['it is edited in a renamed file', { 'b.js': FILE.replaceAll('role', 'rank') }, 'b.js:9 line'],
    ['the file is gone', { 'c.js': 'unrelated();' }, 'a.js:9 line'],
  ])('when %s', (_, files, expected) => {
    const lines = new Map(Object.entries(files).map(([path, text]) => [path, text.split('\n')]));
    const { anchor, intact, edited } = follow(onWipe, lines);
    expect(`${anchor.path}:${anchor.line} ${intact ? (edited ? 'block' : 'same') : 'line'}`).toMatch(expected);
  });
});

describe('a test', () => {
  const run = (output) => ({
    ended: output === 'hangs' ? 'timed-out' : 'exited',
    code: output ? 1 : 0,
    passed: !output,
    output,
  });
  const edits = [{ path: 'src/pay.js', before: 'exports.old = 1', after: 'exports.tax = () => rate(items)' }];
  const given = { content: 'it.old(); it.tax(); it.typo();' };
  const FAILS = 'AssertionError: 20 !== 200';

  test.each([
    [[FAILS, FAILS], '', 'regression'],
    [['hangs'], '', 'regression'],
    [['ReferenceError: rate is not defined'], '', 'regression'],
    [['TypeError: rows.map is not a function'], '', 'regression'],
    [['SyntaxError: Unexpected token \'<\', "<html>" is not valid JSON'], '', 'regression'],
    [[FAILS], 'TypeError: it.tax is not a function', 'fails-on-new-code'],
    [[FAILS], "ImportError: cannot import name 'tax'", 'fails-on-new-code'],
    [[FAILS, ''], '', 'nothing'],
    [[FAILS], FAILS, 'nothing'],
    [[FAILS], 'hangs', 'nothing'],
    [['TypeError: it.old is not a function'], '', 'nothing'],
    [['TypeError: it.typo is not a function'], "Cannot find module './pay.js'", 'nothing'],
    [["Error: Cannot find module '../src/moved.js'"], '', 'nothing'],
    [["SyntaxError: Unexpected token ')'"], "Cannot find module './pay.js'", 'nothing'],
    [['FAIL shop [build failed]'], '', 'nothing'],
  ])('that gives %j on the change and %j on the base shows %s', (onChange, onBase, result) => {
    expect(judgeTest(given, edits, onChange.map(run), run(onBase)).result).toBe(result);
  });

  test.each([
    ['ok 1 - pays\n1..1', true],
    ['1 passed, 1 skipped in 0.01s', true],
    ['ok 1 - pays # SKIP\n1..1', false],
    ['===== 1 skipped in 0.01s =====', false],
    ['      Tests  2 skipped (2)', false],
    ['ok  shop 0.002s [no tests to run]', false],
  ])('that exits with 0 and prints %j has passed: %s', (output, passes) => {
    const quiet = { ...run(''), output };
    expect(judgeRerun(given, edits, quiet).result === 'nothing').toBe(passes);
    expect(judgeTest(given, edits, [run(FAILS)], quiet).result).toBe(passes ? 'regression' : 'fails-on-new-code');
  });
});

test.each([
  ['*.snap', 'a/b/c.snap', true],
  ['docs/', 'site/docs/a.md', true],
  ['./docs', 'site/docs/a.md', false],
  ['src/gen/**', 'src/gen/.a/b.ts', true],
  ['src/*.ts', 'src/deep/a.ts', false],
  ['!src', 'lib/a.ts', false],
])('--exclude %s takes %s: %s', (glob, path, expected) => expect(excluder([glob])(path)).toBe(expected));

test('a review keeps what was done to the ledger while it ran', () => {
  const ledger = (text) => ({
    next: 1,
    findings: text.split(' ').map((each) => ({ id: each.slice(0, 2), state: each.slice(3) })),
  });
  const merged = mergeLedgers(
    ledger('F1:open F2:open F3:open'),
    ledger('F1:open F2:open F4:open'),
    ledger('F1:dismissed F3:open F5:open'),
  );
  expect(merged.findings).toEqual(ledger('F1:dismissed F4:open F5:open').findings);
});

test.each([
  ['diff --git a/x b/y.js b/x b/y.js', 'x b/y.js'],
  ['diff --git "a/say \\"hi\\".js" "b/say \\"hi\\".js"', 'say "hi".js'],
  ['diff --git a/old.js b/né.js\nrename from old.js\nrename to né.js', 'né.js'],
])('%j is of %s', (header, path) => {
  expect(parseDiff(`${header}\n@@ -7,2 +9,2 @@\n same\n--- was\n+is\r@@ still\n`)).toMatchObject([
    { path, removed: [{ line: 8, newLine: 10, text: '-- was' }], added: [{ line: 10 }] },
  ]);
});

test('splitting keeps within the limit and loses nothing', () => {
  const header = (at) => `diff --git a/${at} b/${at}\n`;
  const hunk = fc
    .array(fc.stringMatching(/^[+ -][a-z]{0,90}$/, { size: 'max' }), { maxLength: 6 })
    .map((lines) => `@@ 1 @@\n${lines.join('\n')}\n`);
  fc.assert(
    fc.property(
      fc.array(fc.array(hunk, { maxLength: 3 }), { maxLength: 4 }),
      fc.integer({ min: 40, max: 400 }),
      (files, limit) => {
        const parts = splitDiff(files.map((hunks, at) => header(at) + hunks.join('')).join(''), limit);
        expect(parts.filter((part) => part.length > limit)).toEqual([]);
        expect(parts.join('').replace(/diff --git a\/\d b\/\d\n/g, '')).toBe(files.flat().join(''));
      },
    ),
  );
});
