import { type Matrix, termNumbers } from './matrix.ts';
import type { Terms } from './terms.ts';

export interface Likeness {
  row: number;
  /** The cosine of the two TF-IDF vectors, from 0 to 1. */
  score: number;
  /** How much of the query's weight lies in terms that the row has, from 0 to 1. */
  coverage: number;
  sharedTerms: number;
}

/** A term's tenth mention says less than its first. */
const DAMPED = Float64Array.from({ length: 256 }, (_, count) => 1 + Math.log(count));

/** Every row that shares a term with the query, best first. */
export function rank(matrix: Matrix, query: Terms): Likeness[] {
  const { starts, terms, counts } = matrix;
  const rows = starts.length - 1;
  const rarities = raritiesOf(matrix);
  const { weights, squares } = queryVector(matrix, query, rarities);
  const found: Likeness[] = [];
  for (let row = 0; row < rows; row++) {
    let product = 0;
    let rowSquares = 0;
    let covered = 0;
    let sharedTerms = 0;
    for (let at = starts[row] as number, end = starts[row + 1] as number; at < end; at++) {
      const term = terms[at] as number;
      const weight = (DAMPED[counts[at] as number] as number) * (rarities[term] as number);
      const asked = weights[term] as number;
      rowSquares += weight * weight;
      if (asked === 0) continue;
      product += weight * asked;
      covered += asked * asked;
      sharedTerms++;
    }
    if (sharedTerms === 0) continue;
    found.push({ row, score: product / Math.sqrt(rowSquares * squares), coverage: covered / squares, sharedTerms });
  }
  return found.sort((one, other) => other.score - one.score || other.row - one.row);
}

/** Smoothed, so that a store of one experience still has something to weigh. */
const rarity = (rows: number, rowsWithTerm: number): number => 1 + Math.log((rows + 1) / (rowsWithTerm + 1));

function raritiesOf({ size, starts, terms }: Matrix): Float64Array {
  const rowsWith = new Float64Array(size);
  for (let at = 0; at < terms.length; at++) (rowsWith[terms[at] as number] as number)++;
  return rowsWith.map((count) => rarity(starts.length - 1, count));
}

/** Terms that no experience has still lengthen the vector, which is what keeps an unrelated query's scores low. */
function queryVector(matrix: Matrix, query: Terms, rarities: Float64Array): { weights: Float64Array; squares: number } {
  const numbers = termNumbers(matrix, query);
  const weights = new Float64Array(matrix.size);
  let squares = 0;
  for (const [term, count] of query) {
    const number = numbers.get(term);
    const weight = (1 + Math.log(count)) * (rarities[number ?? -1] ?? rarity(matrix.starts.length - 1, 0));
    if (number !== undefined) weights[number] = weight;
    squares += weight * weight;
  }
  return { weights, squares };
}
