// A model wrote the answers in tests/samples/debug-loop. The project here is a stand-in with the same bug.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { installRoot } from '../../scripts/lib/base/places.mjs';
import { reportOf } from '../support/report.ts';
import { sandbox } from '../support/sandbox.ts';
import { debugLoop, runFile, write } from './support.ts';

const sample = (role) => readFileSync(join(installRoot, 'tests/samples/debug-loop', `${role}.md`), 'utf8');

/** Holds the lines that the answers cite. */
const formatter = (grouping) => String.raw`var formatThousandsRegExp = /\B(?=(\d{3})+(?!\d))/g;
var formatDecimalsRegExp = /(?:\.0*|(\.[^0]+)0+)$/;
module.exports = (size, { decimalPlaces = 2, fixedDecimals, thousandsSeparator }) => {
  var [val, unit] = size < 1024 ? [size, 'B'] : [size / 1024, 'KB'];
  var str = val.toFixed(decimalPlaces);
  if (!fixedDecimals) {
    str = str.replace(formatDecimalsRegExp, '$1');
  }
  ${grouping}
  return str + unit;
};
`;
const BUGGY = formatter('str = str.replace(formatThousandsRegExp, thousandsSeparator);');
const FIXED = formatter(`var parts = str.split('.');
  parts[0] = parts[0].replace(formatThousandsRegExp, thousandsSeparator);
  str = parts.join('.');`);

const testing = (line) => `const [assert, test, bytes] = ['node:assert', 'node:test', '..'].map(require);\n${line}\n`;
const OLD_TEST = testing(
  "test('separates thousands', () => assert.equal(bytes(1000, { thousandsSeparator: ' ' }), '1 000B'));",
);
const NEW_TEST = testing(
  "assert.equal(bytes(1005.1005 * 1024, { decimalPlaces: 4, thousandsSeparator: '_' }), '1_005.1005KB');",
);

test("a real model's answers pass the first time, and the report says each thing once", async () => {
  const box = sandbox({ files: { 'index.js': BUGGY, 'test/bytes.test.js': OLD_TEST } });
  const reproducer = { 'test/thousands-separator.test.js': NEW_TEST };
  const run = await debugLoop(box, {
    '/investigator': (step) => write(step, reproducer) ?? sample('investigator'),
    fixer: () => box.write({ 'index.js': FIXED, 'todo.txt': "the user's\n" }) ?? sample('fixer'),
    critic: sample('critic'),
  });
  expect([run.json.outcome, run.steps.length]).toEqual(['fixed', 4]);

  const report = runFile(box, run, 'report.md');
  for (const words of ['The formatter inserts', 'It now splits the string', 'Grouping now runs only']) {
    expect(report.split(words)).toHaveLength(2);
  }
  const [verdict] = report.split('\n## ');
  const [claimed, seen] = verdict.split('What code saw (verified):');
  expect(claimed).toMatch(/\(assumed\):[\s\S]*The formatter inserts[\s\S]*It now splits the string/);
  expect(seen).toMatch(/\*\* `node [^`]+` failed 4 of 4 runs before[\s\S]*loses no test/);
  expect(run.json.scorecard.prediction).toEqual({
    result: 'pass',
    evidence: expect.stringContaining('1 check of related'),
  });
  expect((await reportOf(box)).facts['In the patch, though no fixer named them']).toBe('`todo.txt`');
  expect(verdict).not.toContain(box.top);
});
