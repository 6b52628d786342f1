// Finds tests in source code, by the habits of the common runners, and ties them to the names in a report.
import { diffLines, type Edit, hunksOf, indentOf, isCodeLine, isTooLong, linesOf } from './hunks.ts';

export interface DeclaredTest {
  path: string;
  title: string;
  line: number;
  /** With its decorators, which may hold its cases. */
  text: string;
}

const TITLED =
  /(?:(?<![\w$.])(?:(?:t|tap|Deno|QUnit)\.)?(?:[xf]?it|x?test|specify)(?:\.\w+)*(?:\(.*\))??|:test['"]\)|^\s*[\]`]\)?)(?:\(\s*| )(['"`])(?<title>(?:\\.|(?!\1).)+)\1\s*(?:,|\)? *(?:do|\{))/;
const NAMED =
  /^\s*(?:(?:async|public|static) +)*(?:def|func(?: \([^)]*\))?|function|void) +(?<title>[tT]est\w*|Example\w*)/;
const MARK = /^\s*(?:#\[(?:\w+::)*\w*test\w*|@(?:\w+\.)*\w*Test\b|\[(?:Fact|Theory|Test\w*))/;
const MARKED = /\b(?:fn|void|fun|def|Task) +`?(?<title>[\w ]+?)`? *[(<]/;
const DECORATOR = /^\s*(?:@|#\[|\[[A-Z]|x?(?:it|test)\.each)/;
const BRACKET = /^\s*(?:[)\]}{`]|end\b)/;
const PLACEHOLDER = /\$\{[^}]*\}|#\{[^}]*\}|%[a-z#]|\$[\w.]+/;
/** After a title comes nothing, or a subtest, a case's arguments or a timing. */
const END_OF_TITLE = '(?=$| > |::|[[(/{]| [([#]| in \\d)';
const MAX_LINE = 500;

export const ASSERTS = /(?<![a-z])(?:assert|expect|should\b)|\bt\.(?:is|ok|true|\w*[eE]qual|same|Error|Fatal)/;
export const IMPORTS = /^\s*(?:import|from|use|using|require(?:_relative)?)\b|\b(?:require|import)\(|\bfrom ['"]/;

export function declaredIn(path: string, source: string | undefined): DeclaredTest[] {
  const lines = linesOf(source);
  let isMarked = false;
  return lines.flatMap((whole, at) => {
    const line = isCodeLine(whole) ? whole.slice(0, MAX_LINE) : '';
    isMarked ||= MARK.test(line);
    const title = ((isMarked && MARKED.exec(line)) || NAMED.exec(line) || TITLED.exec(line))?.groups?.title;
    if (!title) return [];
    isMarked = false;
    const text = lines.slice(startOf(lines, at), endOf(lines, at)).join('\n').trimEnd();
    return { path, title: title.replace(/\\(.)/g, '$1'), line: at + 1, text };
  });
}

/** The tests that an edit adds or rewrites. */
export function changedTests({ path, before, after }: Edit): DeclaredTest[] {
  const old = new Set(declaredIn(path, before).map(({ text }) => squeezed(text)));
  return declaredIn(path, after).filter(({ text }) => !old.has(squeezed(text)));
}

/** Tells whether a name in a report is this test's, or that of one of its cases. */
export function reportedAs({ title }: DeclaredTest): (name: string) => boolean {
  const pieces = title.split(PLACEHOLDER).map((piece) => piece.trim().replace(/[^\w ]/g, '\\$&'));
  if (!pieces.some(Boolean)) return () => false;
  const [start, end] = [pieces[0] ? '(?<![\\w/])' : '', pieces.at(-1) ? END_OF_TITLE : ''];
  const pattern = new RegExp(start + pieces.filter(Boolean).join('.*') + end);
  return (name) => pattern.test(name);
}

/** Finds the test that a name in a report belongs to. Of `adds` and `adds zero`, the longer one fits better. */
export function finderAmong(tests: DeclaredTest[]): (name: string) => DeclaredTest | undefined {
  const byLength = tests.toSorted((a, b) => b.title.length - a.title.length);
  const fits = byLength.map(reportedAs);
  return (name) => byLength[fits.findIndex((each) => each(name))];
}

/** These files' texts. Where some of their tests are known to be about the bug, the other tests are left out. */
export function exampleIn(files: Edit[], failed: string[]): string {
  const all = files.flatMap(({ path, after }) => declaredIn(path, after));
  const relevant = new Set([...files.flatMap(changedTests), ...failed.map(finderAmong(all))].map((test) => test?.text));
  const others = all.some(({ text }) => relevant.has(text)) ? all.filter(({ text }) => !relevant.has(text)) : [];
  const without = (source: string, { text }: DeclaredTest): string =>
    [...relevant].some((kept) => kept && text.includes(kept)) ? source : source.replace(text, '');
  return files
    .map(({ path, after = '' }) => others.filter((test) => test.path === path).reduce(without, after))
    .join('\n');
}

/** Whether an edit leaves every old test as strict as it was: it adds only tests, cases, assertions and imported names. */
export function onlyAddsTests(edit: Edit): boolean {
  const { path, before, after } = edit;
  const titles = new Set(declaredIn(path, before).map(({ title }) => title));
  const fresh = declaredIn(path, after).filter(({ title }) => !titles.has(title));
  if (before === undefined) return fresh.length > 0;
  if (hunksOf(edit).some(({ removed, added }) => [...removed, ...added].some(isTooLong))) return false;
  const rest = fresh.reduce((text, test) => text.replace(test.text, ''), after ?? '');
  const isHarmless = (line: string): boolean =>
    /^\s*(?:[)\]}]+[;,]?\s*$|[[({].*,\s*$|end\b|describe\(|class \w+|(?:await |self\.)?(?:assert|expect)(?![\w.]* *=))/.test(
      line,
    );
  const words = (lines: string[]): string[] => lines.join(' ').match(/[\w./-]+/g) ?? [];
  return diffLines(linesOf(before).filter(isCodeLine), linesOf(rest).filter(isCodeLine)).every(({ removed, added }) =>
    removed.length === 0 && added.every(isHarmless)
      ? true
      : [...removed, ...added].every((line) => IMPORTS.test(line) && !/^\s*(?:import ['"]|require\()/.test(line)) &&
        words(removed).every((word) => words(added).includes(word)),
  );
}

export const squeezed = (code: string): string => code.replace(/\s+/g, '').replaceAll('"', "'");

function startOf(lines: string[], at: number): number {
  const indent = indentOf(lines[at] ?? '');
  let start = at;
  for (let above = at - 1; lines[above]?.trim(); above--) {
    const line = lines[above] ?? '';
    if (indentOf(line) > indent || /^\s*[)\]]+\s*$/.test(line)) continue;
    if (!DECORATOR.test(line)) break;
    start = above;
  }
  return start;
}

function endOf(lines: string[], at: number): number {
  const indent = indentOf(lines[at] ?? '');
  let end = at + 1;
  for (; end < lines.length; end++) {
    const line = lines[end] ?? '';
    if (!line.trim() || indentOf(line) > indent) continue;
    if (indentOf(line) < indent || !BRACKET.test(line)) break;
    if (!/[{(:]\s*$/.test(line)) return end + 1;
  }
  return end;
}
