import { expect, test } from 'vitest';
import { internalsTest, rank } from '../../scripts/lib/change/rank.ts';
import { decide, judge, nextTries } from '../../scripts/lib/protocols/fix/ladder.ts';
import { sandboxSymptom } from '../../scripts/lib/sandbox/symptom.ts';

const ENDS = {
  '+': { verdict: 'proven' },
  '?': { verdict: 'proven', doubts: ['It special-cases the input.'] },
  '-': { verdict: 'not_fixed' },
  i: { verdict: 'inconclusive' },
  s: {
    verdict: 'inconclusive',
    checks: { suite: { verdict: 'inconclusive', compared_by: 'exit-code', base: { passed: false } } },
  },
  q: { failure: { kind: 'quota' } },
  $: { failure: { kind: 'no-calls-left' } },
};

const shown = ({ name, reworks, told }) => name + (reworks ? "'" : '') + (told.length > 0 ? '*' : '');

/** Plays a run whose tries end as the signs say. A `'` marks a rework, and a `*` a try that is told of others. */
function play(keys, candidates, signs) {
  const setting = { fixers: [...keys].map((key) => ({ key })), candidates };
  const [tries, waves] = [[], []];
  for (let due = nextTries(tries, setting); due.length > 0; due = nextTries(tries, setting)) {
    waves.push(due.map(shown).join('+'));
    for (const each of due) {
      const end = ENDS[signs[each.number - 1]];
      if (!end) throw new Error(`It goes on: ${waves.join(' ')}`);
      tries.push({ ...each, ...(end.verdict && { doubts: [], checks: {}, diff: '' }), ...end });
    }
  }
  const { outcome, winner } = decide(tries, []);
  return [waves.join(' '), winner?.name ?? outcome];
}

test.each([
  ['ab', 1, '+', 'a', 'a'],
  ['ab', 1, '-+', "a a'", 'a'],
  ['ab', 1, '--+', "a a' b*", 'b'],
  ['abc', 1, '------', "a a' b* b' c* c'", 'unresolved'],
  ['a', 1, '----', "a a' a* a'", 'unresolved'],
  ['ab', 1, 'q+', 'a b', 'b'],
  ['ab', 1, 'qq', 'a b', 'unresolved'],
  ['ab', 1, '-q+', "a a' b*", 'b'],
  ['ab', 1, '--q+', "a a' b* a*", 'a'],
  ['ab', 1, '?+', 'a b', 'b'],
  ['abc', 1, '??', 'a b', 'unproven'],
  ['a', 1, '??', 'a a', 'unproven'],
  ['ab', 1, '?--', "a b b'", 'unproven'],
  ['abc', 1, '?--+', "a b b' c", 'c'],
  ['a', 1, '--?+', "a a' a* a", 'a'],
  ['ab', 1, '--?q--', "a a' b* a b b'", 'unproven'],
  ['ab', 1, '-$', "a a'", 'unresolved'],
  ['ab', 1, 'i$', "a a'", 'unresolved'],
  ['ab', 1, '?$', 'a b', 'unproven'],
  ['ab', 1, 'ii--', "a a' b* b'", 'unproven'],
  ['ab', 1, 's', 'a', 'unproven'],
  ['abc', 2, '++', 'a+b', 'a'],
  ['abc', 2, 'q++', 'a+b c', 'b'],
  ['ab', 2, '+q', 'a+b', 'a'],
  ['ab', 2, '-+-', "a+b a'", 'b'],
  ['abc', 2, '----+', "a+b a'+b' c*", 'c'],
  ['abc', 2, '-q--+', "a+b a'+c c'", 'c'],
  ['a', 3, '?++', 'a+a-2+a-3', 'a-2'],
  ['ab', 2, '+$', 'a+b', 'a'],
])('the seats %s, for %i at once, with tries that end %s', (keys, candidates, signs, waves, end) => {
  expect(play(keys, candidates, signs)).toEqual([waves, end]);
});

const [PASSES, FAILS] = [true, false].map((passed) => ({ command: 'lint', passed }));
const SUITE = { new_failures: [], old_form_failures: [] };
const warned = (kind) => ({ proof: { verdict: 'proven', warnings: [{ kind, path: 'a.js', line: 1, detail: kind }] } });

test.each([
  ['nothing against it', {}, 'proven', 0],
  ['no suite', { suite: null }, 'proven', 0],
  ['no change', { proof: null }, 'not_fixed', 0],
  ['a lint that it breaks', { tools: [{ before: PASSES, after: FAILS }] }, 'regressed', 0],
  ['a lint that failed before', { tools: [{ before: FAILS, after: FAILS }] }, 'proven', 0],
  ['a new test that fails', { suite: { ...SUITE, new_failures: ['new'] } }, 'regressed', 0],
  ['an old test that fails in its old form', { suite: { ...SUITE, old_form_failures: ['old'] } }, 'proven', 1],
  ['special_case', warned('special_case'), 'proven', 1],
  ['test_replaced', warned('test_replaced'), 'proven', 1],
  ['ignored_file', warned('ignored_file'), 'proven', 1],
  ['untested_change', warned('untested_change'), 'proven', 0],
  ['not_in_suite', warned('not_in_suite'), 'proven', 0],
])('a fix with %s', (_, checks, verdict, doubts) => {
  const judged = judge({ proof: { verdict: 'proven', warnings: [] }, suite: SUITE, tools: [], ...checks });
  expect([judged.verdict, judged.doubts.length]).toEqual([verdict, doubts]);
});

test('of those that fail no test the smallest comes first, and then the strongest', () => {
  const sizes = { large: 3, beaten: 1, first: 2, second: 2 };
  const rivals = Object.entries(sizes).map(([name, lines]) => ({ name, diff: `+++ a\n${'+x\n'.repeat(lines)}` }));
  expect(rank(rivals, [{ fails: ['beaten'] }]).map(({ name }) => name)).toEqual(['first', 'second', 'large']);
});

const HELPER = [
  {
    path: 'm.js',
    before: 'export const f = 1;\n',
    after: '// even\nexport const half = Math.round;\nexport const f = 2;\n',
  },
  { path: 'src/util.js', after: '' },
];

test.each([
  ["test('x', () => m.half(1))", 'TypeError: m.half is not a function', true],
  ["test('x', () => assert(m.half))", 'AssertionError', true],
  ["test('x', () => require('../src/util.js'))", "Cannot find module '../src/util.js'", true],
  ["test('rounds half to even', () => assert.equal(f, Math.round(2)))", 'AssertionError', false],
  ["test('rounds half to even', () => assert.equal(f, 2))", 'TypeError: m.half is not a function', false],
  [undefined, "does not provide an export named 'half'", true],
  [undefined, 'AssertionError', false],
])('the test %s, in a run that prints %s, needs internals: %s', (text, output, isInternal) => {
  expect(internalsTest(HELPER, output)(text && { text })).toBe(isInternal);
});

test.each([
  ['Error: connect ECONNREFUSED 127.0.0.1:5432', true],
  ['getaddrinfo EAI_AGAIN api.example.com', true],
  ['psycopg2.OperationalError: could not connect to server', true],
  ["KeyError: 'DATABASE_URL'", true],
  ['Error: STRIPE_API_KEY is not set', true],
  ["ENOENT: no such file or directory, open '.env'", true],
  ['AssertionError: 1998 !== 1999', false],
  ["KeyError: 'price'", false],
  ['ok 3 - retries after ECONNREFUSED', false],
  ['# Subtest: says that API_KEY is missing', false],
  ['  ✔ reports connection refused (2ms)', false],
])('%s points to the sandbox: %s', (line, points) => {
  expect(sandboxSymptom(`start\n${line}\nend`)).toBe(points ? line : undefined);
});
