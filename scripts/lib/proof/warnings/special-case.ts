// Looks for a fix that answers the test instead of mending the code.
import { quoted } from '../../report/gist.ts';
import { IMPORTS } from '../rules/declared-tests.ts';
import { type Edit, headingsAbove, hunksOf, indentOf, isCodeLine, linesOf } from '../rules/hunks.ts';
import { isCode } from '../rules/paths.ts';
import { withoutTests } from '../rules/rust-tests.ts';
import type { Warning } from '../types.ts';
import { isConstant, readStatement, type Statement } from './comparisons.ts';
import { type Literal, literalsIn, partsOf, peculiarity } from './literals.ts';
import { type Context, hasSiblings, pinsInput, strengthOf } from './pinned-input.ts';

const MAX_LINE = 400;
const REACH = 8;
const UNDER_TEST =
  /PYTEST_CURRENT_TEST|JEST_WORKER_ID|NODE_TEST_CONTEXT|env\.VITEST|cfg!\(test\)|testing\.Testing\(|Lookup\("test\.|['"](?:pytest|unittest)['"] in sys\.modules|_ENV\W* ===? ['"]test['"]|(?:\bstack\b|argv|os\.Args|getStackTrace).*['"/][^'"/]*\b[tT]est\b/;
const FUNCTION =
  /^(?!\s*(?:\} *)?(?:if|else|elif|for|while|switch|match|case|catch|except)\b).*\w\)?.*\([^)]*\w[^)]*\).*(?:[{:]|=>)?\s*$/;

/** `example` is the text of the reproducer's test. */
export function specialCases(edits: Edit[], example: string): Warning[] {
  const inTest = valuesOf(example);
  return edits
    .filter(({ path }) => isCode(path))
    .flatMap((edit) => {
      const old = new Set(
        linesOf(edit.before)
          .flatMap(literalsIn)
          .filter(({ kind }) => kind === 'text')
          .map(({ value }) => value),
      );
      const context = { inTest, isOld: ({ kind, value }: Literal) => kind === 'text' && old.has(value) };
      return findIn(edit, context).slice(0, 3);
    });
}

function findIn(edit: Edit, context: Context): Warning[] {
  const hunks = withoutTests(edit, hunksOf(edit));
  const moved = new Set(hunks.flatMap(({ removed }) => removed.map((line) => line.trim())));
  const places = hunks.flatMap(({ to, added }) => added.map((_, at) => to + at));
  const written = linesOf(edit.after).map((line) => (isCodeLine(line) && line.length < MAX_LINE ? line.trimEnd() : ''));
  const lines = withConstants(written, places);
  let next = 0;
  return places.flatMap((at) => {
    const line = written[at] ?? '';
    if (at < next || !line || moved.has(line.trim())) return [];
    const { head, branch } = statementAt(lines, at);
    const what = whatItDoes(readStatement(head.join(' '), branch.join('\n')), { edit, lines, at }, context);
    if (!what) return [];
    next = at + head.length + branch.length;
    return {
      kind: 'special_case' as const,
      path: edit.path,
      line: at + 1,
      detail: `${quoted(line)} seems to ${what}.`,
    };
  });
}

function whatItDoes(
  statement: Statement,
  { edit, lines, at }: { edit: Edit; lines: string[]; at: number },
  context: Context,
): string | undefined {
  if (UNDER_TEST.test(lines[at] ?? '') && !UNDER_TEST.test(edit.before ?? '')) return 'ask whether a test is running';
  if (isFixedAnswer(statement, { edit, lines, at }, context))
    return "give the reproducer's own answer, whatever the input";
  const isLookup = lines.some((line) => /\w(?:\[|\.(?:get|fetch)\()[a-zA-Z(`]|\}(?:\[|\.get\()/.test(line));
  const isPinned = pinsInput(statement, context, isLookup) && !hasSiblings(statement, lines, at, context);
  return isPinned ? "test for the reproducer's own input" : undefined;
}

/** A function that took its arguments into account, and now begins by returning what the test expects. */
function isFixedAnswer(
  { comparisons, answers }: Statement,
  { edit, lines, at }: { edit: Edit; lines: string[]; at: number },
  context: Context,
): boolean {
  const line = lines[at] ?? '';
  const [, inline, result = ''] =
    /^(.*\([^)]*\w[^)]*\)[^=;]*?(?:=>|\{|:))?\s*(?:return )?(.*?)[;\s}]*$/.exec(line) ?? [];
  if (
    comparisons.length > 0 ||
    !isConstant(result) ||
    !answers.some((each) => each.some((literal) => peculiarity(literal) > 0) && strengthOf(each, context) > 0)
  )
    return false;
  const heading = inline ?? lines.slice(0, at).findLast(Boolean) ?? '';
  if (!FUNCTION.test(heading) || (!inline && headingsAbove(lines, at)[0] !== heading)) return false;
  const hunk = hunksOf(edit).find(({ to, added }) => at >= to && at < to + added.length);
  const wasConstant = hunk?.removed.some((old) => isConstant(old.replace(/^.*(?:return|=>)/, '')));
  const isNew = hunk?.removed.length === 0 && hunk.added.some((added) => added.trimEnd() === heading);
  return !wasConstant && !isNew && !inline?.includes('if') && (!inline || Boolean(hunk?.removed.length));
}

/** Tells whether a test holds a value: as it is, within a text, or piece by piece, as `1,2` stands for `[1, 2]`. */
function valuesOf(example: string): (literal: Literal) => boolean {
  const lines = linesOf(example).filter((line) => isCodeLine(line) && !(IMPORTS.test(line) && !/\)[.(]/.test(line)));
  const literals = lines.flatMap((line) =>
    literalsIn(line).flatMap((each) => [each, ...(each.kind === 'text' ? literalsIn(each.value) : [])]),
  );
  const whole = new Set([...literals.map(({ value }) => value.trim()), ...(lines[0]?.toLowerCase().split(' ') ?? [])]);
  const parts = new Set([...whole, ...literals.flatMap(partsOf)]);
  return (literal) => {
    if (literal.kind === 'number') return parts.has(literal.value);
    const own = partsOf(literal);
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
  const rest = lines.slice(end, end + REACH).filter((line) => line && line.trim() !== '{');
  const depth = rest.findIndex((line) => indentOf(line) <= indentOf(lines[at] ?? ''));
  return { head: lines.slice(at, end), branch: rest.slice(0, Math.min(depth < 0 ? 3 : depth, 3)) };
}
