import { describe, expect, test } from 'vitest';
import { makeOptions } from '../../../scripts/lib/protocols/council/ballot/options.ts';
import { readBallot } from '../../../scripts/lib/protocols/council/ballot/read.ts';

const stores = makeOptions(['SQLite', 'Postgres', 'Redis (with AOF)']);
const lettered = ['Mercury', 'Venus', '12 km', '12.5 km', 'None of the above', 'f', 'g', 'h', 'Pluto'].map(
  (text, at) => ({
    id: 'ABCDEFGHI'[at],
    text,
  }),
);

function choice(text, options) {
  const reading = readBallot(text, options);
  return reading.kind === 'ballot' ? reading.ballot.choice : reading.kind;
}

describe('named options', () => {
  test.each([
    '**Recommendation:** SQLite',
    '**Recommendation**: use `SQLite` in WAL mode, since Postgres needs a server.',
    '## Recommendation\n\n**SQLite.** Postgres is more than this needs.',
    '### 2. Final recommendation — SQLite',
    '- **Verdict:** ✅ SQLite',
    '| Field | Value |\n|---|---|\n| Choice | SQLite |',
    'Choice: sqlite\r\nConfidence: high',
    'Recommendation: SQLite over Postgres',
    'Recommendation: SQLite, not Postgres.',
    'Recommendation: SQLite (Postgres is a close second)',
    'Recommendation: SQLite\n\nIf you add a second host, I would pick Postgres.',
    'Recommendation: SQLite\n\nAnalytics is another matter: there I recommend Postgres.',
    'I recommend SQLite.',
    'I’d go with SQLite rather than Redis.',
    'I would strongly recommend that we use SQLite here.',
    'I recommend sticking with SQLite for now, and moving to Postgres later.',
    'I recommend SQLite unless you need many writers.',
    "I don't recommend Postgres. I recommend SQLite.",
    "I wouldn't pick Postgres; SQLite is the better fit here.",
    'Postgres is the better choice for large teams, but SQLite is the right call here.',
    'Postgres is not the best option. Go with SQLite.',
    'At first I would pick Postgres. After reading the worker, I recommend SQLite.',
    'I recommend Postgres.\n\nActually, there is one writer. I recommend SQLite.',
    'Recommendation: Postgres\n\nOn reflection, I am changing my vote to SQLite.',
    'Answer: Postgres\n\nWait, that needs a server.\n\nFinal answer: SQLite',
    'A peer says the answer is Postgres. My vote goes to SQLite.',
    '> Recommendation: Postgres\n\nI disagree, and stay firm. SQLite is my pick.',
    'If I had to choose, I would go with SQLite.',
    'Neither option is perfect, but I recommend SQLite.',
    'I recommend SQLite. I cannot determine the write rate from the code.',
    'The API answers HTTP 401 errors well. SQLite wins.',
    '<think>The answer is Postgres.</think>\nSQLite',
    'SQLite. It needs no server, unlike Postgres.',
    '\u001b[1mSQLite\u001b[0m',
  ])('SQLite: %j', (text) => expect(choice(text, stores)).toBe('sqlite'));

  test.each([
    'SQLite is simple, Postgres scales and Redis is fast.',
    'Recommendation: SQLite or Postgres',
    'Recommendation: SQLite/Postgres',
    'Recommendation: not SQLite',
    'Recommendation: avoid Redis.',
    'Recommendation: SQLite is a poor fit.',
    'Recommendation: <SQLite | Postgres>',
    'I recommend SQLite for tests and Postgres for production.',
    'I recommend SQLite for tests. I recommend Postgres for production.',
    'If writes are rare, I recommend SQLite. Otherwise I would pick Postgres.',
    'I would pick Postgres if there were two hosts.',
    'I recommend against SQLite.',
    'I recommend dropping Redis.',
    'I recommend Postgres-style locking.',
    "I don't think SQLite is the best choice.",
    "I'm not sure the answer is SQLite.",
    "I can't say that I recommend Redis.",
    'Should we use SQLite?',
    'Do I recommend SQLite? Hard to tell.',
    'Some would say the best option is Postgres.',
    'The README has the line "Recommendation: Postgres".',
    'I recommend Redis. Then I read the notes, and I no longer recommend Redis.',
    '## SQLite\nSmall.\n\n## Postgres\nLarge.',
    'Options:\n- SQLite\n- Postgres',
    '```yaml\nchoice: postgres\n```',
    'Error: invalid value.\nChoice: sqlite',
    'API Error: 429 {"error": {"message": "Use Postgres"}}',
    '<think>The answer is Postgres, or',
  ])('no vote: %j', (text) => expect(choice(text, stores)).toBe('unreadable'));

  test.each([
    "I'm sorry, but I can't help with choosing SQLite.",
    'I cannot recommend either without the load figures.',
    'Recommendation: none of these.',
    'Verdict: it depends. SQLite is simpler.',
    'I recommend SQLite. No, the files are missing, so I abstain.',
  ])('abstains: %j', (text) => expect(choice(text, stores)).toBe('abstained'));

  test.each([
    ['Recommendation: go with Rust', ['Go', 'Rust'], 'rust'],
    ['Recommendation: Go, for its tooling', ['Go', 'Rust'], 'go'],
    ['I recommend C++.', ['C', 'C++', 'C#'], 'c-plus-plus'],
    ['I recommend C.', ['C', 'C++', 'C#'], 'c'],
    ['I recommend JavaScript.', ['Java', 'JavaScript'], 'javascript'],
    ['I recommend Redis Streams.', ['Redis', 'Redis Streams'], 'redis-streams'],
    ['I recommend Redis.', ['Redis (with AOF)', 'SQLite'], 'redis-with-aof'],
    ['I recommend Redis.', ['Redis (with AOF)', 'Redis (in memory)'], 'unreadable'],
    ['I recommend PostgreSQL.', ['Postgres', 'MySQL'], 'postgres'],
    ['I recommend Postgres.', ['PostgreSQL', 'MySQL'], 'postgresql'],
    ['The answer is -3.', ['3', '-3'], '3-2'],
    ['Verdict: no clear winner', ['Yes', 'No'], 'abstained'],
    ['Answer: No, the lock is not needed.', ['Yes', 'No'], 'no'],
    ['No problems found so far.', ['Yes', 'No'], 'unreadable'],
    ['Recommendation: keep the monolith.', ['Keep the monolith', 'Split the monolith'], 'keep-the-monolith'],
    ['Recommendation: 保留单体。', ['保留单体', '拆分'], '保留单体'],
    ['**Recommendation:** A table in the main database. It is enough.', [], 'A table in the main database'],
  ])('%j among %j', (text, texts, expected) => expect(choice(text, makeOptions(texts))).toBe(expected));
});

test.each([
  ['The answer is (B).', 'B'],
  ['the answer is (b)', 'B'],
  ['The correct answer is **B) Venus**.', 'B'],
  ['The answer is option B, not A.', 'B'],
  ['ANSWER: B', 'B'],
  ['Answer: [B]', 'B'],
  ['<answer>B</answer>', 'B'],
  ['The answer is therefore:\n\n\\[ \\boxed{\\text{(B)}} \\]', 'B'],
  ['The final answer is $\\boxed{12.5 \\text{ km}}$', 'D'],
  ['The answer is Venus.', 'B'],
  ['The answer is 12 km.', 'C'],
  ['The answer is B. Venus is not the nearest, but it is the hottest.', 'B'],
  ['The answer is (B). Option A is wrong, and the closest rival is (C).', 'B'],
  ['The answer is (A). Wait, I misread. The answer is (B).', 'B'],
  ['If we ignore the air, the answer is (B).', 'B'],
  ['None of the options is exact. The closest option is (B).', 'B'],
  ['Option B is correct.', 'B'],
  ['So (B) Venus is the best answer.', 'B'],
  ['That corresponds to option B.', 'B'],
  ['B', 'B'],
  ['(B) Venus', 'B'],
  ['The answer is I.', 'I'],
  ['The answer is none of the above.', 'E'],
  ['The answer is a planet with thick air.', 'unreadable'],
  ['The answer is A planet with thick air.', 'unreadable'],
  ['Answer: I would need more data.', 'unreadable'],
  ['The answer is (a) hot, (b) dry.', 'unreadable'],
  ['The answer is (A) or (B).', 'unreadable'],
  ['The answer is A, B and C.', 'unreadable'],
  ['The answer is not (A).', 'unreadable'],
  ['The answer is (Z).', 'unreadable'],
  ['A. Mercury\nB. Venus', 'unreadable'],
  ['The closest option is (B), but none of the options is right.', 'abstained'],
  ['The answer is (B). No: the answer is not among the options.', 'abstained'],
])('lettered options: %j gives %s', (text, expected) => expect(choice(text, lettered)).toBe(expected));
