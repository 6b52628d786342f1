import fc from 'fast-check';
import { expect, test } from 'vitest';
import { rawVote } from '../../../scripts/lib/protocols/council/ballot/envelope.ts';
import { tally } from '../../../scripts/lib/protocols/council/ballot/tally.ts';

/** A letter a vote: a capital is not counted, and `-` abstains. */
const votes = (letters) =>
  [...letters].map((letter) => ({
    verdict: letter === '-' ? null : letter.toLowerCase(),
    counted: /[a-z]/.test(letter),
  }));

test.each([
  ['aaa', 3, 'unanimous', 'a', 1, false],
  ['aab', 3, 'majority', 'a', 0.67, false],
  ['aa', 3, 'majority', 'a', 0.67, true],
  ['aaA', 3, 'majority', 'a', 0.67, true],
  ['aab--', 5, 'majority', 'a', 0.4, true],
  ['aabb', 4, 'split', null, 0.5, false],
  ['aabc', 4, 'split', null, 0.5, false],
  ['abB', 3, 'split', null, 0.33, true],
  ['a', 1, 'no_quorum', null, 1, false],
  ['a-B', 3, 'no_quorum', null, 0.33, true],
  ['', 0, 'no_quorum', null, 0, false],
])('%j of %i is %s', (letters, convened, outcome, choice, agreement_ratio, degraded) => {
  expect(tally(votes(letters), convened)).toMatchObject({ outcome, choice, agreement_ratio, degraded });
});

test('any id can be counted', () => {
  const cast = ['constructor', '__proto__', 'constructor'].map((verdict) => ({ verdict, counted: true }));
  expect(JSON.stringify(tally(cast, 3).tally)).toBe('{"constructor":2,"__proto__":1}');
});

test('the order of the votes changes nothing', () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...'abcA-')), (letters) => {
      const count = (cast) => JSON.stringify(tally(votes(cast), cast.length));
      expect(count(letters)).toBe(count(letters.toReversed()));
    }),
  );
});

test.each([
  [[], true],
  [['not_found', 'not_found'], false],
  [['not_found', 'unchecked'], true],
  [['not_found', 'moved'], true],
])('a ballot whose citations are %j counts: %s', (statuses, counted) => {
  const evidence = statuses.map((status) => ({ path: 'a.ts', status }));
  expect(rawVote({ model: 'm', text: '', ballot: { choice: 'a' }, evidence })).toMatchObject({ verdict: 'a', counted });
});

test("the rationale is the position, or else the answer's first 240 characters", () => {
  const text = '🙂'.repeat(300);
  expect(rawVote({ model: 'm', text, ballot: { choice: 'a', position: 'No\nserver.' } }).rationale).toBe('No server.');
  expect(rawVote({ model: 'm', text })).toMatchObject({ rationale: '🙂'.repeat(240), verdict: null, confidence: null });
});
