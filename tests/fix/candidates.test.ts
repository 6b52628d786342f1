import { describe, expect, test } from 'vitest';
import { lacks } from '../support/needs.ts';
import { reportOf } from '../support/report.ts';
import { briefOf, EDITS, fixWith, invoice, MONEY, money, REPRO, testFile, triesOf } from './support.ts';

const EDGES = 'test/edges.test.js';
const AWAY = money.right.replace(
  'Math.round(Number(price) * 100)',
  'Math.sign(price) * Math.round(Math.abs(price) * 100)',
);
const rounds = (title, cents) => `test('${title}', () => assert.equal(money.toCents('-0.125'), ${cents}));`;

const up = { fix: { ...EDITS.right, [EDGES]: testFile(rounds('rounds half up', -12)) } };
const away = {
  fix: { [MONEY]: `// Halves go away from zero.\n${AWAY}`, [EDGES]: testFile(rounds('rounds half away', -13)) },
};
const together = (box, seats, ...flags) => fixWith(box, seats, ['--repro', REPRO, '--candidates', '2', ...flags]);

describe.skipIf(lacks('bwrap'))('fix --candidates', () => {
  test('a fix that passes the tests of all wins over a smaller one', async () => {
    const box = invoice();
    const run = await together(box, { a: { fix: EDITS.right }, b: away });
    expect(run).toMatchObject({ code: 0, json: { outcome: 'fixed', winner: 'b', usage: { calls: 2 } } });
    expect(run.json.disagreements).toEqual([{ test: 'rounds half away', passes: ['b'], fails: ['a'] }]);
    expect(briefOf(box, run, 'fix-2/fixer')).toContain('edge cases');
  });

  test('two that fail each other are disputed, and the user chooses', async () => {
    const box = invoice();
    const run = await together(box, { a: up, b: away }, '--apply');
    expect(run).toMatchObject({ code: 1, json: { outcome: 'disputed', winner: null, patch: null } });
    expect(run.json.disagreements).toEqual([
      { test: 'rounds half up', passes: ['a'], fails: ['b'] },
      { test: 'rounds half away', passes: ['b'], fails: ['a'] },
    ]);
    expect((await box.conclave(['next', 'last'])).stdout).toContain("toCents('-0.125'), -13");
    expect((await reportOf(box)).items.at(-1)).toMatch(/--seat a`.*--seat b`/);
    for (const flags of [[], ['--seat', 'c']]) expect((await box.conclave(['apply', 'last', ...flags])).code).toBe(2);
    expect(box.read(MONEY)).toBe(money.buggy);
    expect((await box.conclave(['apply', 'last', '--seat', 'b', '--json'])).json.proof_holds).toBe(true);
    expect([box.read(MONEY), box.read(EDGES)]).toEqual(Object.values(away.fix));
  });

  test.each([
    ['calls', testFile("test('rounds', () => assert.equal(money.nearest(1.5), 2));")],
    [
      'imports',
      `import { nearest } from '../src/money.js';\n${testFile("test('rounds', () => assert.equal(nearest(1.5), 2));")}`,
    ],
  ])("a test that %s its author's helper counts for nothing, and the smallest fix wins", async (_, edges) => {
    const source = `export const nearest = (x) => Math.round(x);\n${money.buggy.replace('Math.trunc', 'nearest')}`;
    const run = await together(invoice(), { a: { fix: { [MONEY]: source, [EDGES]: edges } }, b: { fix: EDITS.right } });
    expect(triesOf(run)).toEqual(['a proven', 'b proven']);
    expect(run.json).toMatchObject({ winner: 'b', disagreements: [] });
  });

  test('one seat makes both', async () => {
    expect(triesOf(await together(invoice(), { a: up }))).toEqual(['a proven', 'a-2 proven']);
  });
});
