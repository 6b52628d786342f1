// The paths in a plan's words. A mention is no licence: a task may name a file to rule it out, or as an example. In
// doubt a path is not allowed, which costs the user a question and no more.
import { codeSpans } from './items.ts';
import { evenPath, withoutRemark } from './paths.ts';

export interface Mentions {
  allowed: string[];
  forbidden: string[];
}

type Kind = keyof Mentions | 'examples';

const CHANGES = 'add|create|modify|update|edit|change|write|delete|remove|rename|move|extend|implement|fix|test|files?';

/** Stands for a path, or for any other code, while the words around it are read. */
const CODE = '\uFFFC';

const SPAN = /(`+)(?!`).+?(?<!`)\1(?!`)/;
const PATH_WITH_FOLDER = /(?<![\w/.:@-])(?:[\w.@-]+\/)+(?:[\w.@-]+\.[a-z]{1,5}\b|(?=[\s,;.)]|$))/;
const FILE_BY_LABEL = new RegExp(
  `(?<=\\b(?:${CHANGES}): )[\\w.-]+\\.[a-z]{1,5}\\b|(?<!\\S)[\\w.-]+\\.[a-z]{1,5}(?= \\(new\\b)`,
);
const MENTION = new RegExp([SPAN, PATH_WITH_FOLDER, FILE_BY_LABEL].map(({ source }) => source).join('|'), 'gi');

const KEYWORD_OR_CODE = new RegExp(
  [
    `(?<code>${CODE})`,
    `(?<fresh>[.;!?](?: |$)|\\)|\\b(?:but|then|instead(?! of))\\b|[-*] ?(?:${CHANGES})\\b\\**:)`,
    `(?<forbids>(?:n['’]t|\\b(?:not|dont|cannot|never|no|nothing|none|without|except|excluding|avoid\\w*|leav(?:e|ing)|out of|outside|away from|clear of|refrain\\w*|(?:preserve|ignore|skip|spare)(?= ${CODE})|hands off|off.limits|forbidden|read.only|unchanged|untouched|instead of|rather than|other than|apart from))\\b)`,
    `(?<refers>\\b(?:see|like|as in|similar to|modell?ed on|based on|mirror\\w*|follow(?:s|ing)?(?= ${CODE}| the pattern)|references?|read(?=:? ${CODE}))\\b)`,
    `(?<changes>\\b(?:${CHANGES})\\b(?<!files?))`,
  ].join('|'),
  'gi',
);

/** "`a` and `b` must not be touched", "`a` (unchanged)". */
const FORBIDS_AFTERWARDS = new RegExp(
  `^(?:(?:,? (?:and |or )?${CODE})+ |[ (:,*—–-]+)(?:(?:is|are|must|should|may|does|do|stays?|remains?|to|be|left|leave|it|folder|file) ?)*` +
    `(?:(?:not|never|n['’]t) (?:to |be )*(?:touch|chang|modif|edit|alter)\\w*(?: it| them)?(?=[.,;)*]| -|$)|unchanged|untouched|intact|alone|as (?:it )?is|off.limits|read.only|out of (?:scope|bounds)|frozen|forbidden|prohibited|not allowed|belongs to|owned by)`,
  'i',
);

/** The paths of a list that is meant to hold nothing else, such as a task's `Paths:`. */
export const listedPaths = (text: string): Mentions =>
  text.includes('`')
    ? sorted(text, (mention) => codeSpans(mention)[0] ?? mention)
    : { allowed: text.split(/, (?![^(]*\))/).flatMap((path) => evenPath(path) || []), forbidden: [] };

/** The paths that a sentence or two speak of. */
export const mentionedPaths = (text: string): Mentions =>
  sorted(text, (mention) => {
    const path = withoutRemark(codeSpans(mention)[0] ?? mention);
    return looksLikePath(path) ? path : '';
  });

export const looksLikePath = (span: string): boolean => !/^\/|\s|:/.test(span) && /\/|\.[a-z]{1,5}$/.test(span);

function sorted(text: string, pathIn: (mention: string) => string): Mentions {
  const paths = (text.match(MENTION) ?? []).map((mention) => evenPath(pathIn(mention)));
  const words = text.replaceAll(CODE, '').replace(MENTION, CODE);
  const found: Record<Kind, string[]> = { allowed: [], forbidden: [], examples: [] };
  let kind: Kind = 'allowed';
  let afterPath = false;
  for (const { groups = {}, index } of words.matchAll(KEYWORD_OR_CODE)) {
    const path = groups.code && paths.shift();
    if (path) found[FORBIDS_AFTERWARDS.test(words.slice(index + 1, index + 200)) ? 'forbidden' : kind].push(path);
    kind = kindAfter(groups, kind, afterPath);
    afterPath = Boolean(groups.code);
  }
  return { allowed: found.allowed, forbidden: found.forbidden };
}

/** In "do not add or edit `a`" the verbs belong to the ban. Only one that comes after a path can end it. */
function kindAfter(groups: Record<string, string>, kind: Kind, afterPath: boolean): Kind {
  if (groups.forbids) return 'forbidden';
  if (groups.refers && kind === 'allowed') return 'examples';
  return groups.fresh || (groups.changes && afterPath) ? 'allowed' : kind;
}
