import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sameFailure } from '../../scripts/lib/blackboard/search/failure.ts';
import { EMPTY_MATRIX, reviseMatrix } from '../../scripts/lib/blackboard/search/matrix.ts';
import { rank } from '../../scripts/lib/blackboard/search/rank.ts';
import { termsOf, termsOfQuery } from '../../scripts/lib/blackboard/search/terms.ts';
import { provenFix, verdictOfLikeness } from '../../scripts/lib/blackboard/search/verdict.ts';
import { bug, TRACE } from './support.ts';

test.each([
  ['readTimeout', ['readtimeout', 'read', 'timeout']],
  ['READ_TIMEOUT', ['readtimeout', 'read', 'timeout']],
  ['HTTPClient', ['httpclient', 'http', 'client']],
  ['src\\cart.js', ['src', 'cart', 'js']],
  ['the retries of 1.2.3', ['retri', '1.2.3']],
  ['连接失败', ['连', '接', '失', '败']],
])('the terms of %s', (text, terms) => expect(termsOf(text)).toEqual(terms));

test.each([
  ['another checkout and line', TRACE.replace('/home/ana/shop', 'C:\\work').replace('41:17', '58:3'), true],
  ['colours and a time', `2026-03-01T10:00:01Z \u001b[31m${TRACE}\u001b[0m (12 ms)`, true],
  ['a few words around it', `Please fix this:\n${TRACE}`, true],
  ['another property', TRACE.replace('total', 'name'), false],
  ['another place', TRACE.replace('applyCoupon', 'printInvoice'), false],
  ['only the general part', 'TypeError: Cannot read properties of undefined', false],
])('the same failure with %s', (_, reported, same) => expect(sameFailure(TRACE, reported)).toBe(same));

test('status codes tell failures apart, and a vague one equals nothing', () => {
  expect(sameFailure('POST /login answers with 401', 'POST /login answers with 500')).toBe(false);
  expect(sameFailure('the build fails', 'the build fails')).toBe(false);
});

test.each([
  [0.7, 0.7, 6, 'LIKELY_MATCH'],
  [0.35, 1, 2, 'LIKELY_MATCH'],
  [0.25, 0.3, 5, 'WEAK_SIGNAL'],
  [0.05, 1, 1, 'WEAK_SIGNAL'],
  [0.6, 0.4, 1, 'NO_MATCH'],
  [0.4, 0.3, 2, 'NO_MATCH'],
  [0.1, 0.2, 9, 'NO_MATCH'],
])('score %d, coverage %d and %d shared terms are %s', (score, coverage, sharedTerms, verdict) =>
  expect(verdictOfLikeness({ score, coverage, sharedTerms })).toBe(verdict),
);

test.each([
  ['no proof', { proof: null }],
  ['a proof that said no', { proof: { verdict: 'not_fixed' } }],
  ['no patch', { patch: undefined }],
  ['a patch that masking changed', { patch: '+const key = "[masked]";' }],
  ['no reproducer', { reproducer: null }],
])('a fix with %s is not known', (_, fields) =>
  expect(provenFix(bug({ fix: { ...bug().fix, ...fields } }))).toBeUndefined(),
);

test('a revised matrix ranks as a rebuilt one does', () => {
  const text = fc.array(fc.constantFrom('lock', 'cache', 'queue', 'retry', 'token'), { maxLength: 6 });
  const terms = text.map((words) => termsOfQuery(words.join(' ')));
  fc.assert(
    fc.property(fc.array(fc.tuple(terms, fc.boolean())), fc.array(terms), terms, (first, added, query) => {
      const kept = first.flatMap(([, keep], row) => (keep ? row : []));
      const old = reviseMatrix(
        EMPTY_MATRIX,
        [],
        first.map(([row]) => row),
      );
      const rebuilt = reviseMatrix(EMPTY_MATRIX, [], [...kept.map((row) => first[row][0]), ...added]);
      expect(rank(reviseMatrix(old, kept, added), query)).toEqual(rank(rebuilt, query));
    }),
  );
});
