// Scores the stored results of the comparison in docs/head-to-head.md: `npx tsx bench/head-to-head/score.ts`.
import { readFileSync } from 'node:fs';
import { groupBy, sumOf } from '../../scripts/lib/base/lists.ts';
import { parseRecords } from '../../scripts/lib/base/parse.ts';

interface Result {
  case: string;
  round: number;
  side: string;
  calls: number;
  characters: number;
  /** Of a bug. */
  solved?: boolean;
  claimed?: boolean;
  /** Of a review. */
  buggy?: boolean;
  findings?: { blocks: boolean; known_bug: boolean; false: boolean }[];
}

const Z = 1.96;

const stored = readFileSync(new URL('results.jsonl', import.meta.url), 'utf8');
const results = parseRecords(stored, 'results.jsonl').map(({ value }) => value as Result);

for (const [title, rows] of groupBy(results, (row) => `Round ${row.round}, ${row.findings ? 'reviews' : 'bugs'}`)) {
  console.log(`\n${title}`);
  const plain = rows.filter(({ side }) => side === 'plain');
  for (const [side, own] of groupBy(rows, (row) => row.side)) {
    const scores = own[0]?.findings ? reviewScores(own) : bugScores(own);
    const cost = `${sumOf(own, (row) => row.calls)} calls, ${sumOf(own, (row) => row.characters)} characters`;
    console.log(`  ${side}: ${scores}; ${cost}${side === 'plain' ? '' : `, ${costRatio(own, plain)} times plain`}`);
  }
}

function bugScores(rows: Result[]): string {
  const solved = share(rows, (row) => row.solved);
  return `solved ${solved}; wrongly claimed ${share(rows, (row) => row.claimed && !row.solved)}`;
}

function reviewScores(rows: Result[]): string {
  const buggy = rows.filter((row) => row.buggy);
  const found = share(buggy, (row) => row.findings?.some((finding) => finding.known_bug));
  const blocking = rows.flatMap((row) => row.findings ?? []).filter((finding) => finding.blocks);
  return `known bugs found ${found}; blocking findings that were false ${share(blocking, (finding) => finding.false)}`;
}

/** With Wilson's interval. */
function share<Item>(items: Item[], counts: (item: Item) => boolean | undefined): string {
  const [hits, size] = [items.filter(counts).length, items.length];
  const spread = Z * Math.sqrt((hits * (size - hits)) / size + Z ** 2 / 4);
  const [low, high] = [-spread, spread].map((each) => Math.round((100 * (hits + Z ** 2 / 2 + each)) / (size + Z ** 2)));
  return `${hits} of ${size} (${low} to ${high}%)`;
}

/** The ratio of the totals, with the delta method's interval over the pairs of one case. */
function costRatio(own: Result[], plain: Result[]): string {
  const yardstick = new Map(plain.map((row) => [row.case, row.characters]));
  const total = sumOf(plain, (row) => row.characters);
  const ratio = sumOf(own, (row) => row.characters) / total;
  const squares = sumOf(own, (row) => (row.characters - ratio * (yardstick.get(row.case) ?? Number.NaN)) ** 2);
  const spread = (Z * Math.sqrt((squares * own.length) / (own.length - 1))) / total;
  return `${ratio.toFixed(2)} (${(ratio - spread).toFixed(2)} to ${(ratio + spread).toFixed(2)})`;
}
