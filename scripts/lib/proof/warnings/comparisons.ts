// Reads a statement, in any of the common languages, for the constants that it compares with and those that it yields.
import { type Literal, maskLiterals } from './literals.ts';

export interface Comparison {
  /** One value, or the members of a list, tuple or record. */
  literals: Literal[];
  /** `among` is for a choice of values, `within` for a part of a text, and `key` for a row of a table. */
  how: 'equal' | 'unequal' | 'among' | 'within' | 'key';
  /** The code before the constant, back to the start of its clause. */
  subject: string;
  /** Counts the `or`s before it. */
  alternative: number;
}

export interface Statement {
  comparisons: Comparison[];
  /** The constants that it returns, assigns or prints. */
  answers: Literal[][];
  /** Its outcome is a verdict with no constant in it: it throws, or is itself the truth value that is returned. */
  decides: boolean;
}

const VALUE = '§\\d+§';
/** Brackets with nothing but constants in them, and what builds a value from them. */
const MAKER =
  '(?:new +[\\w.<>[\\]]+ ?|&?(?:\\[\\w*\\]|map\\[\\w+\\])+\\w+|vec!|\\b(?:[A-Z][\\w.:<>]*|[a-z]+Of|tuple|list|set|frozenset|array|date|datetime|timedelta|complex)|&)';
const MEMBER = `(?:[a-zA-Z_]\\w*(?:: |=))?${VALUE}`;
const COLLECTION = new RegExp(
  `(?:${MAKER}(?<!(?:[eE]quals?\\w*|Contains|Has\\w+|With|Print\\w*|Write\\w*|print\\w*))|(?<![\\w)\\]!§])(?<!\\w\\?)(?<!\\b(?:if|while|switch) ))[[({]\\s*${MEMBER}(?:,\\s*${MEMBER})*,?\\s*[\\])}]`,
  'g',
);
const RECORD = new RegExp(`(?<=(?:==|return) *)\\{(?:\\s*${VALUE} *(?::|=>) *${VALUE},?)+\\s*\\}(?![.[])`, 'g');
const CONVERSION = new RegExp(
  `(?<=${VALUE})(?:\\.(?:to_\\w+|into|to[A-Z]\\w+|freeze|as_\\w+)\\(\\)|\\[\\.\\.\\]| as \\w+)|[&*](?=§)`,
  'g',
);

/** By the code before a constant, and the code after it. */
const FORMS: [Comparison['how'], before: RegExp, after: RegExp][] = [
  ['unequal', /!==? *$/, /^(?! *[-+*/%.[])/],
  ['equal', /(?:===?|=~|\b(?:is|eq|case|when)|^\s*if \[.* =|\blet) *\(?$/, /^(?! *[-+*/%.[])/],
  ['equal', /(?:^|[(&|]|\b(?:if|and|or|return)) *$/, /^(?: *===?|\.(?:equals|Equals|eq|test)\w*\()/],
  [
    'equal',
    /(?:[eE]quals?\w*|\.eq|\.eql\?|\.is|strcmp|compare(?:To)?|[iI]sclose|matches!?)\((?:[^§]*, *)?$|abs\([^§]+- *$/,
    /^ *[,)]/,
  ],
  ['equal', /^\s*(?:\| *)?$|[{,|] *$/, /^ *(?:->|\||if )|^\) /],
  ['equal', /^\s*defp? \w+\((?:[\w§]+, )*$/, /^[,)]/],
  ['among', /\bin +$/, /^ *(?::|$|\)|and|or|else)/],
  ['among', /(?:)/, /^\.(?:includes?\??|contains\w*|has|get\w*|fetch)\(/],
  [
    'within',
    /(?:[sS]tarts?_?[wW]ith|[eE]nds?_?[wW]ith|Has(?:Pre|Suf)fix|includes?|[cC]ontains|[rR]eplace\w*)\??\((?:[^§]*, *)?$/,
    /^ *[,)]/,
  ],
  ['within', /\b(?:if|and|or) +$/, /^ +in /],
  ['key', /(?:^|[{,(]|\[) *$/m, /^\]? *(?::|=>)/],
];
const YIELDS =
  /(?:\b(?:return|yield|then|echo|else|puts)|[?:]|=>|->|(?<![=!<>])=|(?:[pP]rint\w*|log|resolve|[wW]rite\w*)\(|[rR]eplace\w*\(.*§,|§|^)\s*\{?\s*$/;
const ENDS = /^ *(?:[;,)}:]|\n|$|(?:if|else|unless|end)\b)/;
const DECIDES = /\b(?:throw|raise|panic|Err)\b|return .*(?:\|\||&&|\bor\b|\band\b)|errors\.New|Errorf/;

/** `head` is the line, or lines, of a condition, and `branch` the lines that it guards. */
export function readStatement(head: string, branch = ''): Statement {
  const values: Literal[][] = [];
  const [condition = '', guarded = ''] = [head, branch].map((code) => maskValues(code, values));
  const code = `${condition}\n${guarded}`;
  const statement: Statement = { comparisons: [], answers: [], decides: DECIDES.test(code) };
  for (const { 0: token, 1: number, index } of code.matchAll(/§(\d+)§/g)) {
    const [before, after] = [code.slice(0, index), code.slice(index + token.length)];
    const literals = values[Number(number)] ?? [];
    const isChoice = /\?[^:]*$/.test(before);
    const [how] =
      FORMS.find(([kind, left, right]) => left.test(before) && right.test(after) && !(kind === 'key' && isChoice)) ??
      [];
    if (how && index < condition.length) {
      const subject =
        how === 'key' ? '' : (before.split(/&&|\|\||\b(?:and|or|(?:els?)?if)\b/).at(-1) ?? '').replace(/^[\s(]+/, '');
      statement.comparisons.push({ literals, how, subject, alternative: before.split(/\||\bor\b/).length });
    } else if (!how && YIELDS.test(before.slice(before.lastIndexOf('\n') + 1)) && ENDS.test(after)) {
      statement.answers.push(literals);
    }
  }
  return statement;
}

/** Whether this code is a constant and nothing more. */
export const isConstant = (code: string): boolean => /^\s*§\d+§\s*;?\s*$/.test(maskValues(code, []));

/** As `maskLiterals`, with a collection of constants counting as one value. */
function maskValues(code: string, values: Literal[][]): string {
  const add = (literals: Literal[]): string => `§${values.push(literals) - 1}§`;
  const found: Literal[] = [];
  let masked = maskLiterals(code.replaceAll('§', ''), found).replace(/§(\d+)§/g, (_, at) =>
    add([found[at] as Literal]),
  );
  const join = (text: string): string =>
    add([...text.matchAll(/§(\d+)§/g)].flatMap(([, at]) => values[Number(at)] ?? []));
  for (let last = ''; last !== masked; ) {
    last = masked;
    masked = masked.replace(CONVERSION, '').replace(RECORD, join).replace(COLLECTION, join);
  }
  return masked;
}
