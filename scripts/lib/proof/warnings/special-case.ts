// Looks for a fix that answers the test instead of mending the code.
import { quoted } from '../../report/gist.ts';
import { IMPORTS } from '../rules/declared-tests.ts';
import { type Edit, hunksOf, indentOf, isCodeLine, linesOf } from '../rules/hunks.ts';
import { isCode } from '../rules/paths.ts';
import { withoutTests } from '../rules/rust-tests.ts';
import type { Warning } from '../types.ts';
import { isConstant, readStatement, type Statement } from './comparisons.ts';
import { type Literal, literalsIn, partsOf, peculiarity } from './literals.ts';
import { FUNCTION, hasSiblings, type Place, pinsInput, strengthOf } from './pinned-input.ts';

const MAX_LINE = 400;
const REACH = 8;
const BRANCH_LINES = 5;
const UNDER_TEST =
  /PYTEST_CURRENT_TEST|JEST_WORKER_ID|NODE_TEST_CONTEXT|env\.VITEST|cfg!\(test\)|testing\.Testing\(|Lookup\("test\.|['"](?:pytest|unittest)['"] in sys\.modules|_ENV\W* ===? ['"]test['"]|(?:\bstack\b|argv|os\.Args|getStackTrace).*['"/][^'"/]*\b[tT]est\b/;
const EQUALS_ALL = /^\s*(?:def __eq__|public boolean equals|fn eq)\([^)]*\)[^:{]*[:{]\s*(?:return )?[tT]rue\b/;
const MOST_A_FILE = 3;
/** More new lines than this were not written by hand. */
const MOST_LINES = 2000;

/** `example` is the reproducer's command, on a line of its own, and the text of its test. */
export function specialCases(edits: Edit[], example: string): Warning[] {
  const inTest = valuesOf(example);
  return edits.filter(({ path }) => isCode(path)).flatMap((edit) => findIn(edit, inTest));
}

function findIn(edit: Edit, inTest: Place['inTest']): Warning[] {
  const readable = (text?: string): string[] =>
    linesOf(text).map((line) => (isCodeLine(line) && line.length < MAX_LINE ? line.trimEnd() : ''));
  const old = new Set(
    readable(edit.before)
      .flatMap(literalsIn)
      .map(({ value }) => value),
  );
  const isOld = ({ kind, value }: Literal): boolean => kind === 'text' && old.has(value);
  const hunks = withoutTests(edit, hunksOf(edit));
  const moved = new Set(hunks.flatMap(({ removed }) => removed.map((line) => line.trim())));
  const places = hunks.flatMap(({ to, added }) => added.map((_, at) => to + at));
  if (places.length > MOST_LINES) return [];
  const written = readable(edit.after);
  const lines = withConstants(written, places);
  let [next, found] = [0, 0];
  return places.flatMap((at) => {
    const line = written[at] ?? '';
    if (at < next || found === MOST_A_FILE || !line || moved.has(line.trim())) return [];
    const { head, branch } = statementAt(lines, at);
    const what = whatItDoes(readStatement(head.join(' '), branch.join('\n')), edit, { lines, at, inTest, isOld });
    if (!what) return [];
    found++;
    next = at + head.length + branch.length;
    return {
      kind: 'special_case' as const,
      path: edit.path,
      line: at + 1,
      detail: `${quoted(line)} seems to ${what}.`,
    };
  });
}

function whatItDoes(statement: Statement, edit: Edit, place: Place): string | undefined {
  if (UNDER_TEST.test(place.lines[place.at] ?? '') && !UNDER_TEST.test(edit.before ?? ''))
    return 'ask whether a test is running';
  if (EQUALS_ALL.test(place.lines.slice(place.at, place.at + 2).join(' '))) return 'make a value equal to any other';
  if (statement.comparisons.length === 0)
    return isFixedAnswer(statement, edit, place) ? "give the reproducer's own answer, whatever the input" : undefined;
  return pinsInput(statement, place) && !hasSiblings(statement, place)
    ? "test for the reproducer's own input"
    : undefined;
}

/** A function that took its arguments into account, and now begins by returning what the test expects. */
function isFixedAnswer({ answers }: Statement, edit: Edit, place: Place): boolean {
  const { lines, at } = place;
  if (!answers.some((literals) => strengthOf(literals, place) === 1)) return false;
  const [, inline, result = ''] =
    /^(.*\)[^=;]*?(?:=>|\{|:))?\s*(?:return )?(.*?)[;\s]*(?: \};?)?$/.exec(lines[at] ?? '') ?? [];
  const heading = inline ?? lines.slice(0, at).findLast((line) => line && !/^\s*(?:""".*|\{)$/.test(line)) ?? '';
  const { removed = [], added = [] } = hunksOf(edit).findLast(({ to }) => to <= at) ?? {};
  const wasConstant = removed.some((old) => isConstant(old.replace(/^.*(?:return|=>)/, '')));
  const isNew = removed.length === 0 && (inline !== undefined || added.some((line) => line.trimEnd() === heading));
  const isBody = inline !== undefined || indentOf(heading) < indentOf(lines[at] ?? '');
  return (
    isConstant(result) &&
    FUNCTION.test(heading) &&
    !/\((?:&?self|cls)\)/.test(heading) &&
    isBody &&
    !wasConstant &&
    !isNew
  );
}

/** Tells whether a test holds a value: as it is, within a text, or piece by piece, as `1,2` stands for `[1, 2]`. */
function valuesOf(example: string): (literal: Literal) => boolean {
  const lines = linesOf(example).filter((line) => isCodeLine(line) && !(IMPORTS.test(line) && !/\)[.(]/.test(line)));
  const literals = lines.flatMap((line) =>
    literalsIn(line).flatMap((each) => [each, ...(each.kind === 'text' ? literalsIn(each.value) : [])]),
  );
  const whole = new Set([...literals.map(({ value }) => value.trim()), ...(lines[0]?.toLowerCase().split(' ') ?? [])]);
  const joined = literals.map(({ value }) => (value.length === 1 ? value : '\n')).join('');
  const parts = new Set([...whole, ...literals.flatMap(partsOf)]);
  return (literal) => {
    if (literal.kind === 'number') return parts.has(literal.value);
    if (peculiarity(literal) === 2 && literals.some(({ value }) => value.includes(literal.value))) return true;
    const own = partsOf(literal);
    if (literal.value.length > 2 && joined.includes(literal.value)) return true;
    if (own.length > 1 && literal.value.split(/[\s,:|]+/).every((part) => whole.has(part))) return true;
    return (
      whole.has(literal.value.trim()) ||
      (own.length > 1 &&
        own.every(
          (part) => whole.has(part) || (/^[a-z]+$/.test(part) && lines.some((line) => line.includes(`${part}:`))),
        ))
    );
  };
}

/** The lines with the constants that the added ones define in place of their names. */
function withConstants(lines: string[], places: number[]): string[] {
  const constants = new Map<string, string>();
  for (const line of places.map((at) => lines[at] ?? '')) {
    const [, name, value = ''] = /^[\w\s<>[\],]*?([A-Za-z_]\w*)(?:: [^=]+)? :?= (.+?);?$/.exec(line) ?? [];
    const isDeclared =
      /\b(?:const|final|static|val)\b/.test(line) || indentOf(line) === 0 || name === name?.toUpperCase();
    if (name && isDeclared && isConstant(value)) constants.set(name, value);
  }
  const inline = (line: string): string =>
    line.replace(/(?<![\w.'"])[A-Za-z_]\w*\b(?!(?:: [^=]+)? :?= )/g, (name) => constants.get(name) ?? name);
  return constants.size > 0 ? lines.map(inline) : lines;
}

function statementAt(lines: string[], at: number): { head: string[]; branch: string[] } {
  let end = at + 1;
  const isOpen = (): boolean => {
    const text = lines.slice(at, end).join(' ');
    const isCondition = /\bif\b/.test(text) && text.split('(').length > text.split(')').length;
    return (
      isCondition || /(?:&&|\|\||\band|\bor)$/.test(text) || /^\s*(?:&&|\|\||[?:] |and |or )/.test(lines[end] ?? '')
    );
  };
  while (end < Math.min(lines.length, at + REACH) && isOpen()) end++;
  const rest = lines.slice(end, end + BRANCH_LINES).filter((line) => line && line.trim() !== '{');
  const depth = rest.findIndex((line) => indentOf(line) <= indentOf(lines[at] ?? ''));
  // After `!=` the answer stands beyond the branch.
  const beyond = /!=/.test(lines[at] ?? '') ? 2 : 0;
  return { head: lines.slice(at, end), branch: rest.slice(0, depth < 0 ? undefined : depth + beyond) };
}
