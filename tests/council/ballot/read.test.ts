import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { makeOptions } from '../../../scripts/lib/protocols/council/ballot/options.ts';
import { readBallot } from '../../../scripts/lib/protocols/council/ballot/read.ts';

const options = makeOptions(['SQLite', 'Postgres']);
const block = (value) => `\`\`\`json\n${typeof value === 'string' ? value : JSON.stringify(value, null, 2)}\n\`\`\``;

function choice(text, context) {
  const reading = readBallot(text, options, context);
  return reading.kind === 'ballot' ? reading.ballot.choice : reading.kind;
}

test.each([
  ['the last ballot', `${block({ choice: 'postgres' })}\n${block({ choice: 'SQLITE' })}\nThanks.`, 'sqlite'],
  ['a ballot before other JSON', `${block({ choice: 'sqlite' })}\n${block({ name: 'app' })}`, 'sqlite'],
  ['a bare ballot after other JSON', `${block({ name: 'app' })}\n{"choice": "sqlite"}`, 'sqlite'],
  ['a ballot against the prose', `I recommend Postgres.\n${block({ choice: 'sqlite' })}`, 'sqlite'],
  ['a wrapped ballot', block({ ballot: { Choice: ['sqlite'] } }), 'sqlite'],
  ['a glossed choice', block({ choice: 'SQLite (in WAL mode)' }), 'sqlite'],
  [
    'a ballot that breaks off',
    `${block({ choice: 'postgres' })}\n\`\`\`json\n{"choice": "sqlite", "position": "It`,
    'sqlite',
  ],
  ['a choice that breaks off', `${block({ choice: 'postgres' })}\n\`\`\`json\n{"choice": "sql`, 'unreadable'],
  ['stray quotes', block('{"choice": "sqlite",\n"evidence": [{"path": "a", "quote": "f("x": {"y"]"}]}'), 'sqlite'],
  ['a quoted ballot', `${block({ choice: 'sqlite' })}\n> \`\`\`json\n> {"choice": "postgres"}\n> \`\`\``, 'sqlite'],
  ['two choices', block({ choice: 'sqlite or postgres' }), 'unreadable'],
  ['a list of choices', block({ choice: ['sqlite', 'postgres'] }), 'unreadable'],
  ['a negated choice', block({ choice: 'not sqlite' }), 'unreadable'],
  ['a placeholder', block({ choice: '<option id>' }), 'unreadable'],
  ['a null choice', `I recommend SQLite.\n${block({ choice: null })}`, 'abstained'],
  ['"none"', block({ choice: 'None of the above' }), 'abstained'],
  ['nothing', ' \n', 'unreadable'],
])('reads %s', (_, text, expected) => expect(choice(text)).toBe(expected));

test('a fault names the choice and the options', () => {
  expect(readBallot(block({ choice: 'MySQL' }), options).fault).toMatch(/"MySQL".*sqlite, postgres/);
});

test("an open question keeps the seat's label", () => {
  expect(readBallot(block({ choice: ' A jobs table ' }), []).ballot).toEqual({ choice: 'A jobs table' });
});

test('side fields are evened out', () => {
  const written = {
    choice: 'sqlite',
    topRisk: ['Locks', 'Backups'],
    replies: [{ peer: 'B', reply: 'One writer.' }],
    disqualifier: 'None.',
    confidence: 'High',
    moved: 'yes',
    evidence: ['src/db.ts:12', 7, 'The team knows it well', { file: 'a.ts', line: null }],
    experiment: { script: 'true' },
  };
  expect(readBallot(block(written), options).ballot).toEqual({
    choice: 'sqlite',
    top_risk: 'Locks\nBackups',
    replies: 'peer: B; reply: One writer.',
    confidence: 'high',
    moved: true,
    evidence: [{ path: 'src/db.ts', line: 12 }, { path: 'a.ts' }],
    experiment: { script: 'true' },
  });
});

test('no side field loses a vote', () => {
  const field = fc.constantFrom('position', 'evidence', 'confidence', 'moved', 'replies', 'disqualifier', 'experiment');
  fc.assert(
    fc.property(fc.dictionary(field, fc.jsonValue()), (fields) => {
      expect(choice(block({ ...fields, choice: 'sqlite' }))).toBe('sqlite');
    }),
  );
});

describe('beside the brief', () => {
  const question = 'I recommend Postgres. Am I right?';
  const own = `One writer is all there is.\n${block({ choice: 'sqlite', position: 'No server.' })}`;
  const peer = block({ choice: 'postgres', position: 'It scales.' });
  const brief = [
    '# Council\nYou sit on a council.\nRead the code first.',
    question,
    `## You\n${own}\n## Peer A\nRecommendation: Postgres\n${peer}`,
    'Answer each peer.\nSay whether you moved.\nEnd with this ballot:',
    block({ choice: '<option id>', position: '<one line>' }),
  ].join('\n\n');

  test.each([
    ['an echo', brief, 'unreadable'],
    ['an echo with a prefix', `Prompt:\n${brief.replace(/^/gm, '[in] ')}`, 'unreadable'],
    ['an echo that breaks off', brief.slice(0, brief.indexOf('Answer each')), 'unreadable'],
    ['the end of an echo', brief.slice(brief.indexOf('## Peer')), 'unreadable'],
    ['the question alone', question, 'unreadable'],
    ['an echo, then a ballot', `${brief}\n${own}`, 'sqlite'],
    ['an echo, then prose', `${brief}\nI recommend SQLite.`, 'sqlite'],
    ['the same answer again', own, 'sqlite'],
    ['the same ballot again', `I stand firm.\n${own}`, 'sqlite'],
    ["a peer's ballot after its own", `${block({ choice: 'sqlite' })}\nPeer A wrote:\n${peer}`, 'sqlite'],
    ["a peer's ballot and its own prose", `${peer}\nI still recommend SQLite.`, 'sqlite'],
    ["a peer's ballot and a refusal", `${peer}\nI cannot help with this.`, 'abstained'],
    ["a move to a peer's very ballot", `That convinces me.\n${peer}`, 'postgres'],
  ])('%s', (_, text, expected) => expect(choice(text, { brief, question })).toBe(expected));
});
