import { stemmer } from 'stemmer';
import { once } from '../../base/once.ts';
import { oneLine, printable } from '../../base/text.ts';
import { unicodePattern } from '../../base/unicode-pattern.ts';

const MAX_FAILURE_LENGTH = 20_000;
/** Fewer words than this ("the build fails") could describe any number of bugs. */
const LEAST_WORDS = 4;

const wordsOf = unicodePattern(String.raw`[\p{L}\p{M}\p{N}_]{1,64}`, 'g');
const FOREIGN_FRAME = /node_modules|node:internal|site-packages|\/rustc\//;

/** What differs between two showings of one failure. Other numbers stay: a 401 is not a 500. */
const INCIDENTAL = [
  /\b\d{4}-\d\d-\d\d(?:t[\d:.]{5,18}z?)?/g,
  /\b\d\d:\d\d:[\d.,]{2,12}|:\d+\b|\b(?:line|pid|port) \d+/g,
  /\b0x[\da-f]+|\b[\da-f]{8}-[\da-f-]{27}|\b[\da-f]{12,64}\b/g,
  /\b\d{1,12}(?:\.\d{1,9})? ?(?:ms|s)\b/g,
  // The folders of a path, since each checkout and worktree has its own.
  /(?<=^|[\s('"])(?:file:\/\/|[a-z]:)?[\w.@~/\\-]{0,300}[/\\](?=[\w.-]{1,100}\.[a-z])/gm,
];

/** The words that identify a failure. */
export function failureWords(failure: string): Set<string> {
  const lines = printable(failure.slice(0, MAX_FAILURE_LENGTH)).toLowerCase().split('\n');
  const own = lines.filter((line, at) => at === 0 || !FOREIGN_FRAME.test(line)).join('\n');
  const lasting = INCIDENTAL.reduce((text, pattern) => text.replace(pattern, ' '), own);
  return new Set((lasting.match(wordsOf(lasting)) ?? []).map(stemmer));
}

/**
 * A report may add to the recorded failure, up to as much again, or leave a little of it out. Where each has a word
 * that the other lacks, they differ.
 */
export function sameFailure(recorded: string, reported: string): boolean {
  const [known, seen] = [failureWords(recorded), failureWords(reported)];
  return makesUp(known, seen, 0.5) || makesUp(seen, known, 0.8);
}

const makesUp = (part: Set<string>, whole: Set<string>, share: number): boolean =>
  part.size >= Math.max(LEAST_WORDS, whole.size * share) && [...part].every((word) => whole.has(word));

/** What any failing test prints. */
const BOILERPLATE = `assert assertion assertionerror error exception typeerror expected actual received got want
  values to be strictly deep equal equals fail failed failure not ok is was but a an the true false null undefined none`;
const boilerplate = once<void, Set<string>>(() => failureWords(BOILERPLATE));

/**
 * Whether a report holds what a reproducer was to print. A repository can supply that pattern, so only its literal
 * parts are looked for, and they must say more than that a test failed.
 */
export function showsExpected(pattern: string, reported: string): boolean {
  if (/(?<!\\)\|/.test(pattern)) return false;
  const parts = pattern
    .slice(0, 1000)
    .split(/\\[a-z]|(?<!\\)(?:\[[^\]]*\]|\{[\d,]*\}|[.*+?^$()])/i)
    .map((part) => oneLine(part.replaceAll('\\', '')).toLowerCase());
  const telling = [...failureWords(parts.join(' '))].filter((word) => /\D/.test(word) && !boilerplate().has(word));
  if (telling.length < 2) return false;
  const text = oneLine(reported.slice(0, MAX_FAILURE_LENGTH)).toLowerCase();
  return parts.every((part) => text.includes(part));
}
