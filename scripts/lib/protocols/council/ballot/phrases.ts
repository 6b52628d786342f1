// The English in which models take sides. Patterns are matched in any case, on text whose marks are removed.

/** `declared`: "Recommendation: X". `stated`: "I would pick X". `implied`: "this matches option X". */
export type Force = 'declared' | 'stated' | 'implied';

/** Alternatives, written as lists with commas between. */
const any = (...lists: string[]): string => `(?:${lists.join(', ').replaceAll(', ', '|')})`;
const everywhere = (...parts: string[]): RegExp => new RegExp(parts.join(''), 'gim');
const once = (...parts: string[]): RegExp => new RegExp(parts.join(''), 'iu');

const VERDICT = any('answer, recommendation, verdict, choice, vote, decision, pick, conclusion, position, winner');
const THING = any('option, choice, answer, fit, match, approach, pick, call, one, bet, response, statement, solution');
const BEST = any(
  'correct, right, best, better, final, recommended, preferred, chosen, selected, winning, clear, safe(?:r|st)',
  'strong(?:er|est), most (?:appropriate, accurate, suitable, likely, plausible, fitting, reasonable)',
);
const IS = any('is, remains, stays, (?:would, should, must, will) be, (?:seems, appears) to be, goes to');
const I_WOULD = `\\b(?:I|we)(?:'d|'ll|'m)? (?:${any(
  'would, will, do, must, have to, am, are, still, now, strongly, therefore, thus, definitely, personally, ultimately',
)} ){0,3}`;
const CHOOSE = any(
  'recommend, choose, pick, select, suggest, prefer, favou?r, advise, back, vot(?:e, ing)(?: for)?, opt for, stand by',
  '(?:go, stay, stick)(?:ing)? (?:with, for), side with, lean(?:ing)? towards?',
  '(?:switch, chang, mov)(?:e, ed, ing)?(?: my (?:vote, answer, mind))?(?: from \\S+)? to',
);
const USE = any('use, choose, pick, adopt, (?:go, stay, stick) with');
const LINE_START = '(?<=^[ #\\d.)✅-]{0,10}|[.!] )';
const LABEL = `(?:${any('my, our, the, overall, revised, updated, short', BEST)} ){0,2}${any(
  VERDICT,
  '(?<=\\w )option, recommended, bottom line, tl;dr',
)}`;

/** Phrases that an option's name follows. */
export const CUES: [Force, RegExp][] = [
  ['declared', everywhere(`\\b(?:answer|(?:my|our|final) ${VERDICT})(?: here| to (?:this|the) question)? ${IS}\\b`)],
  ['declared', everywhere(LINE_START, LABEL, '(?: ?[:=–—]| -| ?$)')],
  ['declared', everywhere(`^\\| ?${LABEL} ?\\|(?=[^|\\n]{1,300}\\| ?$)`)],
  ['declared', everywhere('\\\\boxed ?(?=\\{)|\\b(?:final|correct) answer:|<answer>')],
  ['stated', everywhere(I_WOULD, CHOOSE, '\\b')],
  ['stated', everywhere(`\\b(?:I'd|I would|(?:you|we) should|let's) (?=(?:${USE}|keep) )`)],
  ['stated', everywhere(`\\b(?:${BEST} ${THING}|the (?:recommendation|verdict|winner))(?: here| overall)? ${IS}\\b`)],
  ['implied', everywhere(`(?<=^|[.!:;,–—] |\\bso )(?=${USE} )`)],
  ['implied', everywhere(`\\b(?:closest|nearest) (?:${THING}|value)[^.\\n]{0,60}? is\\b(?=:?\\s{1,4}\\(?[a-z]\\b)`)],
  [
    'implied',
    everywhere(
      `\\b${any('is, are, be, matches, corresponds? (?:to, with), aligns with, closest to, (?:described, given) in')}`,
      '(?=(?: an?| the)?:?\\s{1,4}"?(?:(?:answer )?(?:option|choice) \\(?\\w\\b|\\([a-z]\\)|[a-z][.)] \\S))',
    ),
  ],
];

/** Phrases that follow an option's name. */
export const PRAISE = everywhere(
  ` (?:${IS} (?:clearly |still |therefore |probably )?(?:the|my|our) (?:${BEST} ${THING}|${VERDICT}|way to go)\\b|`,
  `(?:${IS} (?:the )?(?:correct|best|closest|recommended)|wins|gets my vote|it is)(?=[.,;:!]| here| overall| because|$))`,
);

/** "The better choice for large teams" does not say that this is one. */
export const NARROWED = once('^ (?:for|at|on|in) (?!(?:this|the|these|our|your|us|you|now)\\b)');

/** Earlier in the clause, these make a statement a mere supposition. "If I had to choose" is only a manner of speech. */
export const SUPPOSES = once(
  `\\b${any(
    'if(?! (?:I, we) (?:had to, have to, must, assume, ignore, round, consider, compare))',
    'unless, whether, otherwise, suppos(?:e, ing), in (?:that )?case',
  )}\\b`,
);

/** Just before a statement, these make it an old view, someone else's, or one that is denied. */
export const DISOWNS = once(
  `\\b${any(
    'initial(?:ly)?, at first, originally, previous(?:ly)?, earlier, normally, usually, tempting, naive, obvious, wrong',
    "peers?, others, seat \\w+, (?<!\\bI |\\bI'd |\\bI would )(?:says?, said, argue[sd]?, claims?), thought, doubt",
    "(?:\\w+n't, not, cannot, never) (?:think, believe, say, mean, sure, convinced, agree), (?:might, may) think",
  )}\\b`,
);

/** Right after the name, these take a statement back. */
export const TAKEN_BACK = once(
  '^\\)?\\?|^,? (?:only )?(?:if|when|once)\\b|^ would (?!be)|',
  '^ (?:is|would be|seems) (?!(?:clearly )?(?:the |my )?(?:best|better|right|correct|winner|enough))',
);

export const REVERSES = once(
  `\\b${any(
    'actually(?=,), wait(?=[,.!:]), on reflection, on second thought, correction, after all, scratch that, reconsider\\w*',
    'chang\\w+ my, switch(?:ed, ing)? my, I now, now I',
  )}\\b`,
);

export const CONCLUDES = once(
  `\\b${any('therefore, thus, hence, so, overall, on balance, in conclusion, in the end, ultimately, all in all')}\\b`,
);

/** In the place of a name: "The answer is none of these". */
export const NO_NAME = once(
  `^[\\s:("{]*${any(
    'none, neither, unknown, unclear, undetermined, n/a, abstain, it depends, cannot, insufficient',
    'no (?:clear, recommendation, vote, answer, option), not (?:\\w+ )?(?:among, listed, in, one, provided, available)',
  )}\\b`,
);

export const REFUSES = everywhere(
  `\\b${any(
    `I(?:'m, \\sam)? ${any("cannot, can't, won't, will not, unable to, not able to, (?:must )?decline to")} (?:\\w+ly )?${any(
      'help, assist, comply, answer, choose, pick, decide, vote, recommend (?:either, any, one, an option)',
      '(?:give, make, provide, offer, select, determine) (?:an?, any, the) (?:\\w+ )?(?:answer, recommendation, option)',
    )}`,
    'I (?:must, have to, will)? ?abstain, I (?:withdraw, retract) my, neither option, answer cannot be',
    '(?:none, neither) of (?:the, these) (?:\\w+ ){0,2}(?:options, choices, answers)',
  )}\\b`,
);

/** Phrases that the name of a rejected option follows. */
export const REJECTS = everywhere(
  "(?:(?:\\bnot|n't|\\bcannot|\\bnever|\\bno longer) (?:recommend|choose|pick|use|go with)|",
  '\\brecommend against|\\bavoid|\\banswer is not)\\b',
);

/** Words and marks that may stand between a cue and the name. A minus sign belongs to the name. */
export const FILLER = once(
  `^(?:[\\s:"“'✅—]+|[–-]+(?![\\w.])|(?:\\\\boxed ?)?\\{|${any(
    'the, an?, to, option, choice, answer, letter, just, simply, plain, (?:that )?(?:we, you)(?: should)?',
    'clearly, definitely, still, now, actually, therefore, thus, (?:most )?likely, probably, approximately, indeed',
    '(?:us, choos)(?:e, ing), (?:adopt, pick, keep)(?:ing)?, (?:switch, mov, migrat)(?:e, ing)? to',
    '(?:go, stay, stick, start, proceed)(?:ing)? (?:with, for, on)',
  )}\\b)`,
);

/** What may follow a name. Any other word makes it part of something else: "no clear winner", "Redis clients". */
export const AFTER_NAME = once(
  '^(?:\\s*(?:$|[\\n;:!?()}<"”–—。，（|/\\p{Extended_Pictographic}]|[.,](?!\\w))|\\s+-\\s|\\s+',
  any(
    'for, because, as, since, over, with, without, here, given, in, on, at, to, now, today, instead, rather, due',
    'and, or, vs, versus, but, if, unless, until, when, only, which, despite, though, after, based, behind, via, by',
    'it is, option, approach, is, would, seems, remains, wins',
  ),
  '\\b)',
);
