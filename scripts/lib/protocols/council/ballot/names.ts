import { distinct } from '../../../base/lists.ts';
import type { Option } from './options.ts';
import { AFTER_NAME, FILLER } from './phrases.ts';

/** An option that some text begins with, and the text after its name. */
export interface Naming {
  option: Option;
  rest: string;
}

const MAX_FILLERS = 8;

const SET_ASIDE =
  /(?:\b(?:over|than|instead of|not|no|never|without|unlike|from|drop|avoid|skip|replac\w+)|n't)\s+(?:\S+\s+){0,3}$/i;

/** The option that the text starts by naming: "(B)", "option B", "use SQLite, since…". */
export function leadingOption(text: string, options: readonly Option[]): Naming | undefined {
  let rest = text;
  for (let skipped = 0; skipped < MAX_FILLERS; skipped++) {
    const naming = byLetter(rest, options) ?? byName(rest, options);
    const filler = FILLER.exec(rest)?.[0];
    // "Go with Rust" does not name Go.
    if (naming && !(filler && filler.length > rest.length - naming.rest.length)) return naming;
    if (!filler) return undefined;
    rest = rest.slice(filler.length);
  }
  return undefined;
}

/** Whether a second option shares the choice: "A or B", "SQLite for tests and Postgres in production". */
export function hasRival({ option, rest }: Naming, options: readonly Option[]): boolean {
  const others = options.filter((other) => other !== option);
  const joined = /^,? ?(?:,|\/|&|(?:or|and|vs\.?|versus)\b)(?: (?:maybe|perhaps|possibly|else)\b)? ?(.*)/i.exec(
    rest,
  )?.[1];
  const second = joined === undefined ? undefined : leadingOption(joined, others);
  if (second && !/^ (?:is|would|only|if|when|[a-z]+ly)\b/.test(second.rest)) return true;
  if (isLetter(option)) return false;
  const [clause = ''] = rest.split(/[.;:(–—\n]|\b(?:because|since|as|given|for now|until|unless)\b/, 1);
  const lower = clause.toLowerCase();
  return others.flatMap(namesOf).some((name) => {
    const at = lower.indexOf(` ${name}`);
    const stands = at >= 0 && !/^[\p{L}\p{N}]/u.test(lower.slice(at + name.length + 1));
    return stands && name.length > 2 && !SET_ASIDE.test(lower.slice(0, at + 1));
  });
}

/** Marks that a reader does not hear: emphasis, code ticks and TeX. */
export const unmarked = (text: string): string =>
  text
    .replace(/\\(?:text(?:bf|rm|it)?|math(?:bf|rm))\s?\{([^{}]{0,300})\}/g, '$1')
    .replace(/\\[()[\]]|\\(?=[$% ])|[*`$]|(?<![\p{L}\p{N}])_{1,3}|_{1,3}(?![\p{L}\p{N}])/gu, '')
    .replaceAll('’', "'")
    .replace(/[^\S\n]+/g, ' ');

const isLetter = ({ id }: Option): boolean => /^(?:[a-z]|\d{1,2})$/i.test(id);

function byLetter(text: string, options: readonly Option[]): Naming | undefined {
  const found = /^[([{] ?([a-z]|\d{1,2}) ?(?:[)\]}]|[.:] )|^([a-z]|\d{1,2})(?:\)|(?![\p{L}\p{N}'+#]))/iu.exec(text);
  const letter = found?.[1] ?? found?.[2];
  const lettered = options.filter(isLetter);
  const option =
    lettered.find(({ id }) => id === letter) ?? lettered.find(({ id }) => id.toLowerCase() === letter?.toLowerCase());
  // Prose loses its marks, so it cannot tell "5" from "$5".
  const isTwin = (other: Option): boolean => other !== option && comparable(other.text) === option?.text;
  if (!found || !option || (option.text === letter && options.some(isTwin))) return undefined;
  const rest = text.slice(found[0].length);
  // The parts of an answer: "(a) 5 m, (b) 3 s".
  if (letter === 'a' && /^[^\n]*\(b\)/.test(rest)) return undefined;
  const afterText = afterName(rest.replace(/^[.:,]? ?[-–—(]? ?"?/, ''), comparable(option.text));
  if (afterText !== undefined && !afterText.startsWith(' is ')) return { option, rest: afterText.replace(/^[)"]/, '') };
  // Bare, "a" and "I" are words before they are options.
  const stands = /^[a-z]$/.test(found[0]) ? /^\.?\s*$/.test(rest) : AFTER_NAME.test(rest) && !/^I would/.test(text);
  return found[0].length > (letter ?? '').length || stands ? { option, rest } : undefined;
}

function byName(text: string, options: readonly Option[]): Naming | undefined {
  const bare = text.replace(/^[([](?=\S)/, '');
  const namings = options.flatMap((option) =>
    namesOf(option).flatMap((name) => {
      const rest = afterName(text, name) ?? afterName(bare, name);
      return rest !== undefined && AFTER_NAME.test(rest.replace(/^[\]']/, '')) ? [{ option, rest }] : [];
    }),
  );
  const [longest, ...shorter] = namings.sort((a, b) => a.rest.length - b.rest.length);
  const tied = shorter.some(({ option, rest }) => option !== longest?.option && rest === longest?.rest);
  return tied ? undefined : longest;
}

function afterName(text: string, name: string): string | undefined {
  if (!name || text.slice(0, name.length).toLowerCase() !== name) return undefined;
  // Postgres is PostgreSQL: a long name may differ in its last two letters.
  const ending = name.length >= 8 ? /^[a-z]{0,2}/i.exec(text.slice(name.length))?.[0] : '';
  const rest = text.slice(name.length + (ending?.length ?? 0));
  return /^(?:[\p{L}\p{N}]|[.,]\d)/u.test(rest) ? undefined : rest;
}

const knownNames = new WeakMap<Option, string[]>();

/** Its id, its text, and its text without the gloss: "SQLite (embedded)" answers to "SQLite". */
function namesOf(option: Option): string[] {
  const known = knownNames.get(option);
  if (known) return known;
  const text = comparable(option.text);
  const [head = ''] = text.split(/ \(|: | [-–—] /, 1);
  const stem = /^[a-z]{10,}$/.test(head) ? head.slice(0, -2) : '';
  const names = distinct([isLetter(option) ? '' : comparable(option.id), text, head, stem]).filter(Boolean);
  knownNames.set(option, names);
  return names;
}

const comparable = (name: string): string => unmarked(name).trim().replace(/\.$/, '').toLowerCase();
