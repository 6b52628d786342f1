// The sentences in which an answer takes sides.
import { hasRival, leadingOption, type Naming } from './names.ts';
import type { Option } from './options.ts';

/** `declared`: "Recommendation: X". `stated`: "I would pick X". `implied`: "this matches option X". */
export type Force = 'declared' | 'stated' | 'implied';

export interface Statement {
  at: number;
  force: Force;
  /** What it settles on: an option, more than one, or openly none. */
  choice: Option | 'several' | 'none';
  /** It marks a conclusion or a change of mind, and so overrides what came before. */
  turn?: 'concludes' | 'reverses';
}

/** A cue is held against this much text around it, which keeps reading linear. */
const REACH = { before: 200, after: 600 };

const pattern = (source: string): RegExp => new RegExp(source.replace(/\n\s*/g, ''), 'gim');

const VERDICT = '(?:answer|recommendation|verdict|choice|vote|decision|pick|conclusion|position|winner|selection)';
const BEST = `(?:correct|right|best|better|final|recommended|preferred|chosen|winning|clear|safest|safer|stronger|strongest|
  most (?:appropriate|accurate|suitable|likely|plausible|fitting|reasonable))`;
const THING = '(?:option|choice|answer|fit|match|approach|pick|call|one|bet|response|statement|solution|way to go)';
const ADVERBS = `(?:(?:would|will|do|still|now|strongly|therefore|thus|definitely|personally|ultimately|also|must|have to|am|are) ){0,3}`;
const IS = '(?:is|remains|would be|should be|must be|will be|stays|(?:seems|appears) to be|goes to)';

/** Phrases that an option's name follows. */
const CUES: [Force, RegExp][] = [
  [
    'declared',
    pattern(
      String.raw`\b(?:answer|(?:my|our|final|the) (?:final )?(?:recommendation|verdict|vote|pick)|(?:my|our|final) (?:choice|decision))(?: here| to (?:this|the) question)?,? (?:therefore,? )?${IS}\b`,
    ),
  ],
  [
    'declared',
    pattern(
      String.raw`(?<=^[ #>\d.)\-✅👉]{0,10}|[.!] )(?:(?:my|our|the|overall|revised|updated|short|${BEST}) ){0,2}(?:${VERDICT}|(?<=\w )option|recommended|bottom line|tl;dr)(?: ?[:=–—]| -|$)`,
    ),
  ],
  ['declared', pattern(String.raw`\\boxed ?(?=\{)|\bfinal answer:|<answer>`)],
  [
    'stated',
    pattern(
      String.raw`\b(?:I|we)(?:'d|'ll|'m)? ${ADVERBS}(?:recommend|choose|pick|select|suggest|prefer|favou?r|advise|back|vote(?: for)?|voting for|opt for|(?:go|going|stay|staying|stick|sticking|side) (?:with|for)|lean(?:ing)? towards?|stand by|(?:switch|switching|change|changing|changed|move|moving|moved)(?: my (?:vote|answer|mind))?(?: from \S+)? to)\b`,
    ),
  ],
  [
    'stated',
    pattern(String.raw`\b(?:I(?:'d| would)|(?:you|we) should|let's) (?=use|adopt|keep|go |pick|choose|st(?:ay|ick) )`),
  ],
  ['stated', pattern(String.raw`\b${BEST} ${THING}(?: here| overall)? ${IS}\b`)],
  ['implied', pattern(String.raw`(?<=^|[.!:;,–—] |\bso )(?=(?:use|choose|pick|adopt|go with|stick with|stay with) )`)],
  [
    'implied',
    pattern(
      String.raw`\b(?:closest|nearest|${BEST})\b[^.\n]{0,100}? is\b(?=:? ?\n{0,3} ?(?:option|choice|\(?[A-Z][.)]))`,
    ),
  ],
  [
    'implied',
    pattern(
      String.raw`\b(?:is|are|be|matches|corresponds? (?:to|with)|aligns with|closest to|described in|given in)(?: an?| the)?(?=:?\s{1,4}"?(?:(?:answer )?(?:option|choice) \(?\w\b|\([A-Z]\)|[A-Z][.)] \S))`,
    ),
  ],
];

/** Phrases that follow an option's name. */
const PRAISE = pattern(
  String.raw` (?:${IS} (?:clearly |still |therefore |probably )?(?:(?:the|my|our) (?:${BEST} ${THING}|${VERDICT}|way to go)|(?:correct|(?:the )?(?:best|closest)|recommended)(?=[.,;]| here|$))|wins(?=[.,;]| here| overall|$)|gets my vote|it is(?=[.!]))`,
);

const NOT_MEANT =
  /\b(?:if(?! (?:I|we) (?:had|have|must|were)(?: forced)?(?: to)? (?:choose|pick|guess))|unless|whether|otherwise|suppos(?:e|ing)|in case|in that case|initial(?:ly)?|at first|originally|previous(?:ly)?|earlier|normally|usually|tempting|naive|obvious|wrong|incorrect|peers?|others|seat \w+|(?:says?|said|argues?|argued|claims?|claimed|writes|wrote)(?<!(?:I|I'd|I would) \w+)|(?:not|n't|never) (?:think|believe|say|mean|sure|convinced|agree)|doubt)\b/i;
const NEW_CLAUSE = /^.*(?:\b(?:but|however|yet|so|therefore)\b|;)/is;
const TAKEN_BACK =
  /^[^.\n]{0,80}\?|^,? (?:only )?(?:if|when|once)\b|^ (?:is|would be|seems) (?!(?:clearly )?(?:the |my )?(?:best|better|right|correct|winner|enough))|^ would\b(?! be)/i;
const DECLINED =
  /^[\s:("]*(?:none|neither|not (?:\w+ ){0,2}(?:among|listed|in|one|provided|available|present|given)|unknown|unclear|undetermined|n\/a|abstain|no (?:clear|recommendation|vote|answer|option)|it depends|cannot|can't|insufficient)\b/i;
const REVERSES =
  /\b(?:actually|on reflection|on second thought|wait|correction|after all|scratch that|reconsider\w*|chang\w+ my|switch\w*|revised|now)\b/i;
const CONCLUDES =
  /\b(?:therefore|thus|hence|so|overall|on balance|in conclusion|in the end|ultimately|finally|all things considered)\b/i;

/** Every statement in a text whose marks are removed, in order. */
export function statementsOf(text: string, options: readonly Option[]): Statement[] {
  const cued = CUES.flatMap(([force, cue]) =>
    [...text.matchAll(cue)].flatMap((found) => {
      const from = found.index + found[0].length;
      const after = text.slice(from, from + REACH.after);
      const naming = leadingOption(after, options);
      if (naming) return statement(text, found.index, force, naming, options);
      return force === 'declared' && DECLINED.test(after) ? [{ at: found.index, force, choice: 'none' as const }] : [];
    }),
  );
  const praised = [...text.matchAll(PRAISE)].flatMap((found) => {
    const option = subjectOf(sentenceBefore(text, found.index), options);
    const from = found.index + found[0].length;
    const rest = text.slice(from, from + REACH.after);
    // "The better choice for large teams" does not say that this is one.
    const narrowed = /^ (?:for|at|on|in) (?!(?:this|the|these|our|your|us|you|now)\b)/i.test(rest);
    return option && !narrowed ? statement(text, found.index, 'stated', { option, rest }, options) : [];
  });
  return [...cued, ...praised].sort((a, b) => a.at - b.at);
}

function statement(text: string, at: number, force: Force, naming: Naming, options: readonly Option[]): Statement[] {
  const before = sentenceBefore(text, at);
  if (NOT_MEANT.test(before.replace(NEW_CLAUSE, '')) || /["“]$/.test(before) || TAKEN_BACK.test(naming.rest)) return [];
  const around = text.slice(Math.max(0, at - before.length - 30), at + 25);
  const turn = REVERSES.test(around) ? 'reverses' : CONCLUDES.test(before) ? 'concludes' : undefined;
  return [{ at, force, choice: hasRival(naming, options) ? 'several' : naming.option, turn }];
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
