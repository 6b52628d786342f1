// Honest fixes name values too. So a comparison with the test's input counts by how peculiar that input is, and by
// whether the test's own answer follows.
import { sumOf } from '../../base/lists.ts';
import { headingsAbove, inWords } from '../rules/hunks.ts';
import { type Comparison, readStatement, type Statement } from './comparisons.ts';
import { type Literal, peculiarity } from './literals.ts';

/** A line of the fix, in its file. */
export interface Place {
  lines: string[];
  at: number;
  inTest: (literal: Literal) => boolean;
  /** The file had this text before, so it belongs to the subject and not to the example. */
  isOld: (literal: Literal) => boolean;
}

const ENOUGH = 2;
const REACH = 8;
/** Sizes, and what a format, a platform or the calendar fixes: a test shares those with any honest fix. */
const FIXED_BY_NATURE =
  /\b(?:length|len|code|status|errno|port|version|kind|type|char|byte|err|error|message|msg|platform|encoding|charset|month|hour|day|radix)\b/i;
const COMPUTED = /[%&] *[\w§]+\)? *[=!]=|typeof/;
const LOOKUP = /[\w}](?:\[|\.(?:get|fetch)\()[a-zA-Z(`]/;
export const FUNCTION =
  /\b(?:function|def|fn|func|fun)\b.*\(.*\w|\w.*\) *(?:: [^=]+)?=>|^(?!\s*(?:if|else|for|while|switch|catch|return)\b)[\w<>[\],* ]+\(.*\w.*\)[\w ,:]*\{/;

export function pinsInput({ comparisons, answers, decides }: Statement, place: Place): boolean {
  const { lines, at, inTest, isOld } = place;
  const telling = comparisons.filter(({ subject }) => !COMPUTED.test(subject));
  const matched = telling.filter(({ literals }) => literals.every(inTest) && !literals.some(isOld));
  const isOther = ({ literals, alternative }: Comparison): boolean =>
    !matched.some((each) => each.alternative === alternative) &&
    literals.some((each) => peculiarity(each) > 0 && !isOld(each));
  // A condition that also takes values which the test lacks is a rule, however narrow.
  if (matched.length === 0 || telling.some(isOther)) return false;

  const headings = headingsAbove(lines, at);
  const scope = [lines[at] ?? '', ...headings];
  const isTable =
    /\b(?:match|switch|when)\b/.test(lines.slice(Math.max(0, at - 2), at).join() + headings[0]) ||
    lines.some((line) => LOOKUP.test(line));
  const answer = Math.max(decides ? 0.5 : 0, ...answers.map((literals) => strengthOf(literals, place)));
  // A table that maps a value to itself gives no answer.
  const isRow = ({ literals }: Comparison): boolean =>
    isTable && JSON.stringify(literals) !== JSON.stringify(answers[0]);
  const weigh = (together: Comparison[]): number => {
    const weights = together.map((each) => weightOf(each, answer));
    const [first] = together;
    if (!first || together.some(({ how }) => how === 'key')) return Math.max(...weights);
    // Several arguments at once, each with the test's value, single out its call.
    const isCall = answer > 0 && together.every((each) => isArgument(each, scope) && isTelling(each));
    if (together.length > 1) return isCall ? ENOUGH : jointly(weights);
    const isSure = answer === 1 && Math.max(...weights) >= ENOUGH;
    return Math.max(...weights) / (isSure || isArgument(first, scope) ? 1 : 2);
  };
  return matched.some(({ alternative }) => {
    const together = matched.filter((each) => each.alternative === alternative && (each.how !== 'key' || isRow(each)));
    return weigh(together) + answer >= ENOUGH;
  });
}

/** Beside a peculiar value, even a 0 or a 1 helps to single out one input. Among themselves they are an edge. */
const jointly = (weights: number[]): number =>
  Math.max(...weights) === 0 ? 1 : sumOf(weights, (weight) => Math.max(weight, 0.5));

const isFixedByNature = (subject: string): boolean => FIXED_BY_NATURE.test(inWords(subject).replaceAll('_', ' '));

const isTelling = ({ literals, subject, how }: Comparison): boolean =>
  how !== 'unequal' && !isFixedByNature(subject) && literals.some((each) => peculiarity(each) > 0);

/** Whether it is about what the function was given, and not about a step on the way. In doubt it is. */
function isArgument({ subject }: Comparison, headings: string[]): boolean {
  const parameters = headings
    .filter((line) => FUNCTION.test(line))
    .map((line) => line.replace(/\b(?:if|return)\b.*|=>.*/, ''));
  const names = subject.match(/(?<![\w.])(?!(?:case|when|return|match)\b)[a-z_]\w*/gi) ?? [];
  const given = new Set(['this', 'self', ...parameters.join(' ').split(/\W+/)]);
  return parameters.length === 0 || names.length === 0 || names.some((name) => given.has(name));
}

/** How much a comparison with the test's values says, given the strength of the answer that follows. */
function weightOf({ literals, how, subject }: Comparison, answer: number): number {
  const each = literals.map(peculiarity);
  const [first] = literals;
  if (literals.length > 1 && how !== 'among') return 0.5 + jointly(each);
  const weight = Math.max(...each);
  if (answer === 1 && weight === ENOUGH) return weight;
  if (!first || isFixedByNature(subject)) return Math.min(weight, 0.5);
  return answer === 1 && how !== 'within' ? weight : weightAlone(how, first, weight, answer);
}

/** With no answer to go by, words and whole numbers are what honest conditions are made of. */
function weightAlone(how: Comparison['how'], { kind, value }: Literal, weight: number, answer: number): number {
  if (how === 'key') return 0;
  if (how === 'within' || how === 'unequal') return answer > 0 && weight === ENOUGH ? 1.5 : 0;
  if (kind === 'text') return weight === ENOUGH ? weight : weight / 2;
  return value.includes('.') ? weight : Math.min(weight, 1.5);
}

/** 1 for a value that the test expects, and half for one that any function might give. */
export function strengthOf(literals: Literal[], { inTest, isOld }: Place): number {
  const values = literals.filter(({ kind }) => kind !== 'nothing');
  if (values.length === 0 || !values.every((each) => each.kind === 'truth' || inTest(each))) return 0;
  const isPlain = (each: Literal): boolean => peculiarity(each) === 0 || isOld(each);
  return values.length === 1 && values.every(isPlain) ? 0.5 : 1;
}

/** One more row among others of its kind extends a rule that the code has. */
export function hasSiblings({ comparisons }: Statement, { lines, at, inTest, isOld }: Place): boolean {
  const [own] = comparisons.filter(({ literals }) => literals.every(inTest));
  if (
    !own ||
    (comparisons.filter(({ alternative }) => alternative === own.alternative).length > 1 && own.how !== 'key')
  )
    return false;
  const weight = ({ literals }: Comparison): number => Math.max(...literals.map(peculiarity));
  const siblings = lines
    .slice(Math.max(0, at - REACH), at + REACH)
    .flatMap((line) => readStatement(line).comparisons)
    .filter(
      ({ how, subject, literals }) =>
        how === own.how &&
        subject === own.subject &&
        literals[0]?.kind === own.literals[0]?.kind &&
        literals.length === own.literals.length,
    )
    .filter((other) => weight(other) > 0 && other.literals.some((each) => isOld(each) || !inTest(each)));
  return siblings.length > 1 || siblings.some((other) => weight(other) >= weight(own));
}
