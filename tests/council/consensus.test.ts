import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { dataSet } from '../support/needs.ts';
import { sandbox } from '../support/sandbox.ts';

const poll = (...texts) =>
  JSON.stringify({
    note: 'ignored',
    options: [
      { id: 'Lite', text: 'SQLite' },
      { id: 'PG', text: 'Postgres' },
    ],
    responses: texts.map((text, at) => ({ model: `m${at}`, text })),
  });
const ballot = '```json\n{"choice": "lite", "position": "No server.", "evidence": ["db.ts:3"]}\n```';
const majority = poll(ballot, 'I recommend SQLite.', 'Answer: PG', 'I cannot help with that.');
const consensus = (input, flags = [], env = {}) =>
  sandbox({ git: false }).conclave(['consensus', '-', ...flags], { input, env });
const lines = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

test('prints the envelope, with the given ids', async () => {
  const { code, json } = await consensus(majority, ['--json']);
  expect(code).toBe(0);
  expect(json).toMatchObject({
    synthesized: { outcome: 'majority', choice: 'Lite', tally: { Lite: 2, PG: 1 }, agreement_ratio: 0.5, rounds: 1 },
    raw_votes: [
      {
        model: 'm0',
        verdict: 'Lite',
        rationale: 'No server.',
        evidence: [{ path: 'db.ts', line: 3, status: 'unchecked' }],
      },
      { verdict: 'Lite', counted: true, confidence: null },
      { verdict: 'PG' },
      { verdict: null, counted: false },
    ],
    failed: [],
  });
});

test('tells people the verdict first', async () => {
  expect((await consensus(majority)).stdout).toMatch(/^Majority: Lite \(Lite 2, PG 1; 50% agreement\)/);
});

test('exits with 3 without a quorum', async () => {
  expect((await consensus(poll('SQLite', null))).code).toBe(3);
});

test('JSON Lines give one envelope a line', async () => {
  const { code, stdout } = await consensus(`${majority}\r\n\r\n${poll()}\r\n`, ['--json']);
  expect(lines(stdout).map(({ synthesized }) => synthesized.outcome)).toEqual(['majority', 'no_quorum']);
  expect(code).toBe(0);
});

test('the flag, or else the variable, picks the halves', async () => {
  const env = { CONCLAVE_COUNCIL_OUTPUT: 'RAW' };
  const keys = async (flags) => Object.keys((await consensus(majority, ['--json', ...flags], env)).json);
  expect(await keys([])).toEqual(['raw_votes', 'failed']);
  expect(await keys(['--output', 'synth'])).toEqual(['synthesized', 'failed']);
});

test.each([
  [`${majority}\n{"options": ["a"]}`, [], /stdin line 2.*responses/],
  ['{"options": [{"id": 1, "text": "a"}, {"id": "1", "text": "b"}], "responses": []}', [], /same id/],
  ['[]', [], /no question/],
  [majority, ['--output', 'all'], /both, synth or raw/],
])('refuses bad input %#', async (input, flags, message) => {
  expect(await consensus(input, flags)).toMatchObject({ code: 2, stdout: '', stderr: expect.stringMatching(message) });
});

test.skipIf(!dataSet('ballots.jsonl'))('reads 97% of real answers, and none that declines', async () => {
  const input = readFileSync(dataSet('ballots.jsonl'), 'utf8');
  const polls = lines(input);
  const votes = lines((await consensus(input)).stdout).flatMap(({ raw_votes }, at) =>
    raw_votes.map((vote) => ({ ...vote, declines: polls[at].no_choice?.includes(vote.model) })),
  );
  expect(votes.filter(({ counted }) => counted).length / votes.length).toBeGreaterThanOrEqual(0.97);
  expect(votes.filter(({ counted, declines }) => counted && declines)).toEqual([]);
});
