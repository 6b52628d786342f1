// The sentences in which an answer takes sides.
import { hasRival, leadingOption, type Naming } from './names.ts';
import type { Option } from './options.ts';
import {
  CONCLUDES,
  CUES,
  DISOWNS,
  type Force,
  NARROWED,
  NO_NAME,
  PRAISE,
  REVERSES,
  SUPPOSES,
  TAKEN_BACK,
} from './phrases.ts';

export interface Statement {
  at: number;
  force: Force;
  /** What it settles on: an option, more than one, or openly none. */
  choice: Option | 'several' | 'none';
  /** It marks a conclusion or a change of mind, and so overrides what came before. */
  turn?: 'concludes' | 'reverses';
}

/** A cue is held against this much text around it, which keeps reading linear. */
const REACH = { before: 200, after: 600, turn: 60 };

const BEFORE_LAST_CLAUSE = /^.*(?:\b(?:but|however|yet|so|therefore)\b|;)/is;

/** Every statement in a text whose marks are removed, in order. */
export function statementsOf(text: string, options: readonly Option[]): Statement[] {
  const cued = CUES.flatMap(([force, cue]) =>
    [...text.matchAll(cue)].flatMap((found) => {
      const from = found.index + found[0].length;
      const after = text.slice(from, from + REACH.after);
      const naming = leadingOption(after, options);
      if (naming) return statement(text, found.index, force, naming, options);
      return force === 'declared' && NO_NAME.test(after) ? [{ at: found.index, force, choice: 'none' as const }] : [];
    }),
  );
  const praised = [...text.matchAll(PRAISE)].flatMap((found) => {
    const option = subjectOf(sentenceBefore(text, found.index), options);
    const from = found.index + found[0].length;
    const rest = text.slice(from, from + REACH.after);
    return option && !NARROWED.test(rest) ? statement(text, found.index, 'stated', { option, rest }, options) : [];
  });
  return [...cued, ...praised].sort((a, b) => a.at - b.at);
}

function statement(text: string, at: number, force: Force, naming: Naming, options: readonly Option[]): Statement[] {
  const before = sentenceBefore(text, at);
  if (!isMeant(before) || TAKEN_BACK.test(naming.rest)) return [];
  const around = text.slice(Math.max(0, at - before.length - REACH.turn), at + REACH.turn);
  const turn = REVERSES.test(around) ? 'reverses' : CONCLUDES.test(before) ? 'concludes' : undefined;
  return [{ at, force, choice: hasRival(naming, options) ? 'several' : naming.option, turn }];
}

function isMeant(before: string): boolean {
  const clause = before.replace(BEFORE_LAST_CLAUSE, '');
  // "Initially, …" bears on the statement; "Given the earlier sums, …" does not.
  const near = clause.split(' ').length <= 4 ? clause : clause.slice(clause.lastIndexOf(',') + 1);
  return !SUPPOSES.test(clause) && !DISOWNS.test(near) && !/["“]$/.test(before);
}

function sentenceBefore(text: string, at: number): string {
  const sentences = text.slice(Math.max(0, at - REACH.before), at).split(/\n|(?<!\b[A-Z])[.!?] /);
  return sentences.at(-1) ?? '';
}

/** The option that is the whole subject of the clause that the text ends in. */
function subjectOf(before: string, options: readonly Option[]): Option | undefined {
  const clause = before.split(/[,;:–—] |\b(?:so|but|think|believe|that|therefore|thus|why) /i).at(-1) ?? '';
  const naming = leadingOption(clause.replace(/ \([^()]{2,}\)$/, ''), options);
  return naming?.rest.trim() === '' ? naming.option : undefined;
}
