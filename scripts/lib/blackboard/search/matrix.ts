// The terms of every experience in flat typed arrays, which load from disk with no parsing.
import type { Terms } from './terms.ts';

export interface Matrix {
  vocabulary: string[];
  /** Row `n` lies between `starts[n]` and `starts[n + 1]` in `terms` and `counts`. */
  starts: Uint32Array;
  terms: Uint32Array;
  counts: Uint8ClampedArray;
}

export const EMPTY_MATRIX: Matrix = {
  vocabulary: [],
  starts: new Uint32Array(1),
  terms: new Uint32Array(),
  counts: new Uint8ClampedArray(),
};

/** A matrix of the `kept` rows of an older one, followed by the `added` rows. */
export function reviseMatrix(old: Matrix, kept: number[], added: Terms[]): Matrix {
  const wanted = new Set<string>();
  for (const row of added) for (const term of row.keys()) wanted.add(term);
  const numbers = termNumbers(old, wanted);
  const vocabulary = [...old.vocabulary];
  for (const term of wanted) if (!numbers.has(term)) numbers.set(term, vocabulary.push(term) - 1);

  const room = added.reduce((sum, row) => sum + row.size, old.terms.length);
  const starts = new Uint32Array(kept.length + added.length + 1);
  const terms = new Uint32Array(room);
  const counts = new Uint8ClampedArray(room);
  let [rows, end] = [0, 0];
  const append = (rowTerms: ArrayLike<number>, rowCounts: ArrayLike<number>): void => {
    terms.set(rowTerms, end);
    counts.set(rowCounts, end);
    end += rowTerms.length;
    starts[++rows] = end;
  };
  for (const row of kept) {
    const [from, to] = [old.starts[row], old.starts[row + 1]];
    append(old.terms.subarray(from, to), old.counts.subarray(from, to));
  }
  for (const row of added)
    append(
      [...row.keys()].map((term) => numbers.get(term) ?? 0),
      [...row.values()],
    );
  return { vocabulary, starts, terms: terms.subarray(0, end), counts: counts.subarray(0, end) };
}

/** One pass over the vocabulary costs far less than making a map of it. */
export function termNumbers({ vocabulary }: Matrix, wanted: { has(term: string): boolean }): Map<string, number> {
  const numbers = new Map<string, number>();
  vocabulary.forEach((term, number) => {
    if (wanted.has(term)) numbers.set(term, number);
  });
  return numbers;
}
