// The terms of every experience in flat typed arrays, which load from disk with no parsing.

import { sumOf } from '../../base/lists.ts';
import type { Terms } from './terms.ts';

export interface Matrix {
  /** Every term, each on a line: a string loads in no time, where 50,000 strings do not. */
  vocabulary: string;
  /** How many terms there are. A term's number is its place in the vocabulary. */
  size: number;
  /** Row `n` lies between `starts[n]` and `starts[n + 1]` in `terms` and `counts`. */
  starts: Uint32Array;
  terms: Uint32Array;
  counts: Uint8ClampedArray;
}

export const EMPTY_MATRIX: Matrix = {
  vocabulary: '',
  size: 0,
  starts: new Uint32Array(1),
  terms: new Uint32Array(),
  counts: new Uint8ClampedArray(),
};

/** A matrix of the `kept` rows of an older one, in rising order, followed by the `added` rows. */
export function reviseMatrix(old: Matrix, kept: number[], added: Terms[]): Matrix {
  const wanted = new Set<string>();
  for (const row of added) for (const term of row.keys()) wanted.add(term);
  const numbers = termNumbers(old, wanted);
  let { vocabulary, size } = old;
  for (const term of [...wanted].filter((each) => !numbers.has(each))) {
    numbers.set(term, size++);
    vocabulary += `${term}\n`;
  }

  const room = old.terms.length + sumOf(added, (row) => row.size);
  const starts = new Uint32Array(kept.length + added.length + 1);
  const terms = new Uint32Array(room);
  const counts = new Uint8ClampedArray(room);
  terms.set(old.terms);
  counts.set(old.counts);
  let rows = 0;
  let end = 0;
  for (const row of kept) {
    const from = old.starts[row] as number;
    const to = old.starts[row + 1] as number;
    // Rows before the first one that is dropped stay where they are.
    if (from !== end) for (const array of [terms, counts]) array.copyWithin(end, from, to);
    end += to - from;
    starts[++rows] = end;
  }
  for (const row of added) {
    for (const [term, count] of row) {
      terms[end] = numbers.get(term) as number;
      counts[end++] = count;
    }
    starts[++rows] = end;
  }
  return { vocabulary, size, starts, terms: terms.subarray(0, end), counts: counts.subarray(0, end) };
}

/** One pass over the vocabulary costs far less than making a map of it. */
export function termNumbers({ vocabulary }: Matrix, wanted: { has(term: string): boolean }): Map<string, number> {
  const numbers = new Map<string, number>();
  for (let number = 0, start = 0; start < vocabulary.length; number++) {
    const term = vocabulary.slice(start, vocabulary.indexOf('\n', start));
    if (wanted.has(term)) numbers.set(term, number);
    start += term.length + 1;
  }
  return numbers;
}
