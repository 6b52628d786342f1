import { readFileSync } from 'node:fs';
import { makeOptions } from '../scripts/lib/protocols/council/ballot/options.ts';
import { readBallot } from '../scripts/lib/protocols/council/ballot/read.ts';
import { dataSet } from '../tests/support/needs.ts';
import { type Row, ratio } from './measure.ts';

export default async function* (): AsyncGenerator<Row> {
  const path = dataSet('ballots.jsonl');
  if (path) yield* realAnswers(path);
  else yield { work: 'real answers', measured: 'skipped: no ballots.jsonl under BENCH_DATA', target: '', holds: true };

  const options = makeOptions(['SQLite', 'Postgres']);
  const read = (times: number) => () => readBallot('The answer is {"choice": \\"\n```json\n{'.repeat(times), options);
  yield ratio({
    name: 'reading a garbled answer',
    work: read(16_000),
    beside: { name: 'one a quarter as long', work: read(4_000) },
    atMost: 6,
    pairs: 3,
  });
}

function* realAnswers(path: string): Generator<Row> {
  const answers = readFileSync(path, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .flatMap(({ options, responses, no_choice = [] }) =>
      responses.map(({ model, text }) => ({
        choice: readBallot(text, options).ballot?.choice,
        declines: no_choice.includes(model),
        plain: /answer is \(([A-J])\)\.?\s*$/.exec(text)?.[1],
      })),
    );
  const read = answers.filter(({ choice }) => choice).length;
  yield {
    work: 'real answers with a choice read',
    measured: `${((100 * read) / answers.length).toFixed(1)}% (${read} of ${answers.length})`,
    target: 'at least 97%',
    holds: read >= 0.97 * answers.length,
  };
  yield noneOf(
    'answers that end in "the answer is (X)" and are read otherwise',
    answers.filter(({ plain }) => plain),
    ({ choice, plain }) => choice !== plain,
  );
  yield noneOf(
    'declining answers that get a vote',
    answers.filter(({ declines }) => declines),
    ({ choice }) => choice,
  );
}

function noneOf<Answer>(work: string, answers: Answer[], isWrong: (answer: Answer) => unknown): Row {
  const wrong = answers.filter(isWrong).length;
  return { work, measured: `${wrong} of ${answers.length}`, target: 'none', holds: wrong === 0 };
}
