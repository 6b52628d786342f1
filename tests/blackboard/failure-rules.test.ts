import { expect, test } from 'vitest';
import { touchedCode } from '../../scripts/lib/blackboard/search/code.ts';
import { verdictOfFailure } from '../../scripts/lib/blackboard/search/verdict.ts';

const patchOf = (path, heading, ...lines) =>
  [`diff --git a/${path} b/${path}`, `--- a/${path}`, `+++ b/${path}`, `@@ -1,3 +1,3 @@${heading}`, ...lines, ''].join(
    '\n',
  );

test.each([
  ['src/a.js', ' export function simplifyRing(points) {', ['   if (x) {', '-  a', '+  b'], ['simplifyRing']],
  [
    'src/a.js',
    '',
    ['-export const toCents = (price) => a;', '+export const toCents = (price) => b;', ' const other = () => 1;'],
    ['toCents'],
  ],
  ['a.py', ' class Ring:', ['     def close(self):', '+        pass'], ['close']],
  ['a.go', ' func (r *Ring) Area() int {', ['+\treturn 0'], ['Area']],
  ['a.rs', ' impl Ring {', ['     pub fn winding(&self) -> i8 {', '+        0'], ['winding']],
  [
    'Ring.java',
    ' public class Ring {',
    ['     public static int size(List<A> all) {', '+        for (A a : all) {'],
    ['size'],
  ],
  ['test/a.test.js', ' function helper() {', ['+  b'], []],
])('the functions that a patch of %s changes', (path, heading, lines, functions) => {
  expect(touchedCode({ fix: { patch: patchOf(path, heading, ...lines) } }).functions).toEqual(functions);
});

const fixed = (pattern) => ({
  task_type: 'bug',
  task_description: 'Polygons come out filled',
  fix: {
    files: ['src/ring.js', 'test/ring.test.js'],
    patch: patchOf('src/ring.js', ' function simplifyRing() {', '+  b', ' function area() {', '+  c'),
    reproducer: { command: 'npm test', expect: pattern },
    proof: { verdict: 'proven' },
  },
});

test.each([
  ['hole lost: deviation', 'hole lost: deviation 0.0212', 'KNOWN_FIX'],
  ['hole lost: deviation \\d+\\.\\d+', 'Error: Hole lost:  deviation 0.5', 'KNOWN_FIX'],
  ['hole lost: deviation', 'hole lost: no ring', 'NO_MATCH'],
  ['Expected values to be strictly equal', 'AssertionError: Expected values to be strictly equal: 1 !== 2', 'NO_MATCH'],
  ['24\\.98', 'It took 24.98 s', 'NO_MATCH'],
  ['(a+)+$', `${'a'.repeat(5000)}!`, 'NO_MATCH'],
  ['x', 'simplifyRing never returns', 'LIKELY_MATCH'],
  ['x', 'at area (src/ring.js:9:3)', 'LIKELY_MATCH'],
  ['x', 'The login area is blank', 'WEAK_SIGNAL'],
  ['x', 'ring.test.js is slow', 'NO_MATCH'],
])('a proven fix that expects %j is found as it should be, case %#', (pattern, query, verdict) => {
  expect(verdictOfFailure(fixed(pattern), query)).toBe(verdict);
});
