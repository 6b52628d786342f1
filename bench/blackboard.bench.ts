import { readFileSync } from 'node:fs';
import { EMPTY_MATRIX, reviseMatrix } from '../scripts/lib/blackboard/search/matrix.ts';
import { rank } from '../scripts/lib/blackboard/search/rank.ts';
import { termsOfExperience, termsOfQuery } from '../scripts/lib/blackboard/search/terms.ts';
import { strongestFirst, verdictOfLikeness } from '../scripts/lib/blackboard/search/verdict.ts';
import { maskShapes } from '../scripts/lib/secrets/mask.ts';
import { dataSet } from '../tests/support/needs.ts';
import { sandbox } from '../tests/support/sandbox.ts';
import { bareNode, type Row, ratio } from './measure.ts';

export default async function* (): AsyncGenerator<Row> {
  const path = dataSet('duplicates.jsonl');
  if (path) yield* retrieval(path);
  else yield { work: 'retrieval', measured: 'skipped: no duplicates.jsonl under BENCH_DATA', target: '', holds: true };
  yield* speed();
}

function* retrieval(path: string): Generator<Row> {
  const lines = readFileSync(path, 'utf8').trim().split('\n');
  const searches = searchEachInTurn(lines.map((line) => JSON.parse(line)));
  const duplicates = searches.filter(({ duplicate }) => duplicate);
  for (const [work, places, least] of [
    ['a true duplicate is in the top five', 5, 41],
    ['a true duplicate is first', 1, 33],
  ]) {
    const hits = duplicates.filter(({ place }) => place > 0 && place <= places).length;
    yield { work, measured: `${hits} of ${duplicates.length}`, target: `at least ${least}`, holds: hits >= least };
  }
  // These reports carry no fix, so none can be a KNOWN_FIX.
  for (const verdict of ['LIKELY_MATCH', 'WEAK_SIGNAL', 'NO_MATCH']) {
    const given = searches.filter((each) => each.verdict === verdict);
    const right = given.filter(({ duplicate, place }) => (verdict === 'NO_MATCH' ? !duplicate : place === 1));
    const meaning = verdict === 'NO_MATCH' ? 'no duplicate is marked' : 'the first match is a marked duplicate';
    yield {
      work: `${verdict} is right (${meaning})`,
      measured: `${right.length} of ${given.length}`,
      target: '',
      holds: true,
    };
  }
}

/** Searches for every report among those before it. `place` is that of the first report of its group, or 0. */
function searchEachInTurn(reports) {
  const groups = new Map();
  let matrix = EMPTY_MATRIX;
  return reports.map(({ id, text: raw, duplicate_of: original }, row) => {
    const text = maskShapes(raw);
    groups.set(id, groups.get(original) ?? original ?? id);
    const matches = rank(matrix, termsOfQuery(text))
      .slice(0, 25)
      .map((likeness) => ({ ...likeness, verdict: verdictOfLikeness(likeness) }))
      .sort(strongestFirst);
    const terms = termsOfExperience({ task_type: 'bug', task_description: text, tags: [] });
    matrix = reviseMatrix(matrix, [...Array(row).keys()], [terms]);
    return {
      duplicate: original !== null,
      verdict: matches[0]?.verdict ?? 'NO_MATCH',
      place: 1 + matches.findIndex((match) => groups.get(reports[match.row].id) === groups.get(id)),
    };
  });
}

async function* speed(): AsyncGenerator<Row> {
  const box = sandbox();
  const run = async (args: string[], input: string): Promise<void> => {
    const { code, stderr } = await box.conclave(['blackboard', ...args, '-', '--json'], { input });
    if (code !== 0) throw new Error(stderr);
  };
  const bug = (n: number): string =>
    JSON.stringify({ id: `bug-${n}`, task_type: 'bug', task_description: prose(n), tags: [`t${n % 40}`] });
  await run(['record'], Array.from({ length: 10_000 }, (_, n) => bug(n)).join('\n'));

  const beside = { name: 'node -e 0', work: bareNode };
  let count = 10_000;
  yield ratio({ name: 'a search of 10,000 experiences', work: () => run(['search'], prose(7)), beside, atMost: 10 });
  yield ratio({ name: 'a record among 10,000', work: () => run(['record'], bug(count++)), beside, atMost: 10 });
}

/** A title and 100 words, a few of them common and most rare, from a vocabulary of 50,000. */
function prose(seed: number): string {
  let state = seed * 7919 + 1;
  const word = (): string => {
    state = (state * 48_271) % 2_147_483_647;
    return `w${Math.floor(50_000 ** (state / 2_147_483_647)).toString(36)}`;
  };
  return [8, 100].map((length) => Array.from({ length }, word).join(' ')).join('\n');
}
