import { expect, test } from 'vitest';
import { readQuestions, recordedTrial } from '../../scripts/lib/protocols/council/eval/questions.ts';
import { score, scoresOf } from '../../scripts/lib/protocols/council/eval/scores.ts';
import { table } from './table.ts';

const lines = (questions) => questions.map((question) => JSON.stringify(question)).join('\n');
const QUESTIONS = lines([
  { question: 'Easy?', options: ['Yes', 'No'], gold: 'Yes' },
  { question: 'Hard?', options: ['Yes', 'No'], gold: 'no' },
]);

test('scores each seat, the blind vote and the final verdict, and never shows the answer', async () => {
  const sage = ({ brief }) => ({ choice: brief.includes('Hard?') ? 'no' : 'yes' });
  const learner = ({ brief }) => ({ choice: brief.includes('peer') && brief.includes('Round 1') ? 'no' : 'yes' });
  const { box, seats } = table({ sage, learner, mule: { choice: 'yes' } });
  const { json } = await box.conclave(['eval', '-', '--seats', 'sage,learner,mule', '--json'], { input: QUESTIONS });
  expect(json).toMatchObject({
    seats: { sage: { right: 2 }, learner: { right: 1, of: 2 } },
    blind: { right: 1, by_margin: { 'unanimous 3–0': { right: 1 }, 'majority 2–1': { right: 0, of: 1 } } },
    final: { right: 2 },
    debate: { mended: 1, spoiled: 0 },
  });
  expect(seats.sage.briefs().join('')).not.toContain('gold');
  expect((await box.conclave(['blackboard', 'search', 'Hard?', '--json'])).json.matches).toEqual([]);
});

test('scores recorded answers without a model, and names a bad line', async () => {
  const { box } = table({});
  const responses = ['a', 'b'].map((model) => ({ model, text: 'The answer is (B).' }));
  const line = {
    question: 'Q?',
    options: [
      { id: 'A', text: 'one' },
      { id: 'B', text: 'two' },
    ],
    gold: 'B',
    responses,
  };
  const run = (input) => box.conclave(['eval', '-', '--recorded', '--json'], { input });
  expect((await run(lines([line]))).json.final).toMatchObject({ right: 1, of: 1, accuracy: 1, interval: [0.207, 1] });
  expect((await run(lines([line, { ...line, gold: 'C' }]))).json.error.problem).toMatch(/stdin line 2.*"gold"/);
});

test.each([
  [8, 10, [0.49, 0.943]],
  [0, 10, [0, 0.278]],
  [50, 100, [0.404, 0.596]],
])("%i of %i has Wilson's interval %j", (right, of, interval) => {
  expect(score(Array.from({ length: of }, (_, at) => at < right)).interval).toEqual(interval);
});

test.each([
  [['-1', '1'], '1', '-1'],
  [['1', '-1'], '-1', '1'],
  [['1.5', '1-5'], '1-5', '1.5'],
  [['$5', '5'], '5', '$5'],
])('among %j with the gold %j, the answer %j is wrong', (options, gold, wrong) => {
  const responses = [
    { model: 'wrong', text: `{"choice": "${wrong}"}` },
    { model: 'right', text: `{"choice": "${gold}"}` },
    { model: 'wrong in prose', text: `The answer is ${wrong}.` },
  ];
  const [question] = readQuestions(JSON.stringify({ question: 'Q?', options, gold, responses }), 'it');
  const { seats } = scoresOf([recordedTrial(question, 0)]);
  expect(Object.values(seats).map(({ right }) => right)).toEqual([0, 1, 0]);
});
