import { stemmer } from 'stemmer';
import { once } from '../../base/once.ts';
import { isAscii, unicodePattern } from '../../base/unicode-pattern.ts';
import { type Draft, headline } from '../experience.ts';
import { touchedCode } from './code.ts';

/** What is said this late in a text adds little but time. */
const MAX_TEXT_LENGTH = 50_000;
const MAX_WORD_LENGTH = 64;
const HEADLINE_WEIGHT = 3;

const wordsOf = unicodePattern(String.raw`\d+(?:\.\d+)+|[\p{L}\p{M}\p{N}_]+`, 'g');
/** As in `read_timeout`, `utf8Text`, `readURL` and `HTTPServer`. */
const jointsOf = unicodePattern(
  String.raw`_+|(?<=[\p{Ll}\d])(?=[\p{Lu}][\p{Ll}])|(?<=[\p{Ll}])(?=[\p{Lu}])|(?<=[\p{Lu}])(?=[\p{Lu}][\p{Ll}]{2})`,
);

const STOP_WORDS = new Set(
  `a about after all also am an and any are as at be because been before being but by can could did do does for from
  had has have he her here his how i if in into is it its just may me more most my no not of on only or other our
  s she should so some such t than that the their them then there these they this those to too us very was we were what
  when where which while who why will with would you your`.split(/\s+/),
);

/** Bookkeeping and bulk, which say nothing of what an experience is about. */
const UNSEARCHED = new Set(
  `id run task_type task_description recorded_at timestamp imported_from at key outcome margin agreed_by votes seat
  patch proof`.split(/\s+/),
);

/** How often each term occurs. */
export type Terms = Map<string, number>;

export function termsOfQuery(query: string): Terms {
  const text = query.trim();
  return weigh(text.split('\n', 1)[0] ?? '', text);
}

export const termsOfExperience = (experience: Draft): Terms =>
  weigh(
    headline(experience),
    [experience.task_description, ...touchedCode(experience).functions, ...stringsOf(experience)].join('\n'),
  );

/** Stemmed words. An identifier counts whole and in parts, so `readTimeout`, `read_timeout` and "read timeout" meet. */
export function termsOf(text: string): string[] {
  const even = text.slice(0, MAX_TEXT_LENGTH).normalize('NFKC');
  const spaced = isAscii(even) ? even : spaceOut(even);
  const words = spaced.match(wordsOf(spaced)) ?? [];
  return words.flatMap((word) => (word.length > MAX_WORD_LENGTH ? [] : termsOfWord(word)));
}

/** These scripts put no space between words, so each character stands as one. */
const spaceOut = (text: string): string =>
  text.replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu, ' $& ');

function weigh(firstLine: string, whole: string): Terms {
  const counts: Terms = new Map();
  for (const term of termsOf(whole)) counts.set(term, (counts.get(term) ?? 0) + 1);
  for (const term of termsOf(firstLine)) counts.set(term, (counts.get(term) ?? 0) + HEADLINE_WEIGHT - 1);
  return counts;
}

const termsOfWord = once((word: string): string[] => {
  const parts = word.split(jointsOf(word));
  return (parts.length > 1 ? [parts.join(''), ...parts] : parts)
    .map((part) => part.toLowerCase())
    .filter((part) => part && !STOP_WORDS.has(part))
    .map(stemmer);
});

function stringsOf(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([field, each]) => (UNSEARCHED.has(field) ? [] : stringsOf(each)));
}
