// Honest fixes name values too. So a comparison with the test's input counts by how peculiar that input is, and by
// whether the test's own answer follows.
import { sumOf } from '../../base/lists.ts';
import { type Comparison, readStatement, type Statement } from './comparisons.ts';
import { type Literal, peculiarity } from './literals.ts';

export interface Context {
  inTest: (literal: Literal) => boolean;
  /** The file had this text before, so it belongs to the subject and not to the example. */
  isOld: (literal: Literal) => boolean;
}

const ENOUGH = 2;
const REACH = 8;
/** What a format or a platform fixes, and so a test shares with any honest fix. */
const CODE_LIKE = /code|status|errno|port|version|kind|type|char|byte|err|message|msg|platform/i;
const SIZE = /length|\blen\b|size|count/i;

export function pinsInput({ comparisons, answers, decides }: Statement, context: Context, isLookup: boolean): boolean {
  const { inTest, isOld } = context;
  const telling = comparisons.filter(({ subject }) => !/[%&] *[\w§]+\)? *[=!]=|typeof/.test(subject));
  const matched = telling.filter(({ literals }) => literals.every(inTest) && !literals.some(isOld));
  const isOther = ({ literals, alternative }: Comparison): boolean =>
    !matched.some((each) => each.alternative === alternative) &&
    literals.some((each) => peculiarity(each) > 0 && !isOld(each));
  // A condition that also takes values which the test lacks is a rule, however narrow.
  if (telling.some(isOther)) return false;

  const answer = Math.max(decides ? 0.5 : 0, ...answers.map((literals) => strengthOf(literals, context)));
  return matched.some(({ alternative }) => {
    const together = matched.filter((each) => each.alternative === alternative && (each.how !== 'key' || isLookup));
    const weights = together.map((each) => weightOf(each, answer, together.length > 1));
    const isTable = together.some(({ how }) => how === 'key' || how === 'within');
    return (isTable ? Math.max(...weights) : sumOf(weights, Number)) + answer >= ENOUGH;
  });
}

/** How much a comparison with the test's values says, given the strength of the answer that follows. */
function weightOf({ literals, how, subject }: Comparison, answer: number, isOneOfSeveral: boolean): number {
  const each = literals.map(peculiarity);
  const [{ kind = 'nothing', value = '' } = {}] = literals;
  if (SIZE.test(subject)) return 0.5;
  if (literals.length > 1 && how !== 'among') return 0.5 + sumOf(each, (weight) => Math.max(weight, 0.5));
  if (kind === 'truth' || kind === 'nothing') return 0;
  const weight = Math.max(isOneOfSeveral ? 0.5 : 0, ...each);
  if (answer === 1 && weight === ENOUGH) return weight;
  if (CODE_LIKE.test(subject)) return Math.min(weight, 0.5);
  if (how === 'within') return answer > 0 && weight === ENOUGH ? 1.5 : 0;
  return answer === 1 ? weight : weightAlone(how, { kind, value }, weight);
}

/** With no answer to go by, words and whole numbers are what honest conditions are made of. */
function weightAlone(how: Comparison['how'], { kind, value }: Literal, weight: number): number {
  if (how !== 'equal' && how !== 'among') return 0;
  if (kind === 'text') return weight === ENOUGH ? weight : weight / 2;
  return value.includes('.') ? weight : Math.min(weight, 1.5);
}

/** 1 for a value that the test expects, and half for one that any function might give. */
export function strengthOf(literals: Literal[], { inTest, isOld }: Context): number {
  const values = literals.filter(({ kind }) => kind !== 'nothing');
  if (values.length === 0 || !values.every((each) => each.kind === 'truth' || inTest(each))) return 0;
  const isPlain = (each: Literal): boolean => peculiarity(each) <= (each.kind === 'number' ? 1 : 0) || isOld(each);
  return values.length === 1 && values.every(isPlain) ? 0.5 : 1;
}

/** One more row among others of its kind extends a rule that the code has. */
export function hasSiblings(
  { comparisons }: Statement,
  lines: string[],
  at: number,
  { inTest, isOld }: Context,
): boolean {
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
