import { type Edit, type Hunk, linesOf } from './hunks.ts';
import { isTestPath } from './paths.ts';

const TEST_MODULE = /#\[cfg\(test\)\]\s*(?:#\[[^\]]*\]\s*)*(?:pub(?:\([^)]*\))?\s+)?mod\s+\w+\s*[{;]/g;
const COMMENT_OR_LITERAL =
  /\/\/.*|\/\*[\s\S]*?\*\/|\bb?r(#*)"[\s\S]*?"\1|"(?:[^"\\]|\\[\s\S])*"|'(?:[^'\\]|\\.[^']*)'/g;

/** Rust keeps tests beside the code. Gives `source` with the test modules of `donor` in place of its own. */
export function graftTests(source: string, donor: string): string {
  const [own, given] = [split(source), split(donor)];
  if (own.tests.join() === given.tests.join()) return source;
  return `${[own.code.trimEnd(), ...given.tests].join('\n\n')}\n`;
}

export const hasTestModule = (source: string): boolean => split(source).tests.length > 0;

/** Of a source file, nothing but its test modules, on their own lines. Other files stay whole. */
export function testsOnly(edit: Edit): Edit {
  const kept = (source: string | undefined): string | undefined =>
    source &&
    split(source).tests.reduce((text, module) => {
      const linesAbove = source.slice(0, source.indexOf(module)).split('\n').length - text.split('\n').length;
      return text + '\n'.repeat(Math.max(0, linesAbove)) + module;
    }, '');
  const isMixed = edit.path.endsWith('.rs') && !isTestPath(edit.path);
  return isMixed ? { path: edit.path, before: kept(edit.before), after: kept(edit.after) } : edit;
}

/** The hunks that lie outside a source file's test modules. Grafting may have moved those. */
export function withoutTests(edit: Edit, hunks: Hunk[]): Hunk[] {
  if (!edit.path.endsWith('.rs')) return hunks;
  const { before, after } = testsOnly(edit);
  const [old, now] = [linesOf(before), linesOf(after)];
  const isTest = (lines: string[], tests: string[], at: number): boolean =>
    lines.every((line, offset) => !line.trim() || tests[at + offset]?.trim());
  return hunks.filter(({ from, to, removed, added }) => !(isTest(removed, old, from) && isTest(added, now, to)));
}

/** Only modules at the top level move, since a nested one would lose its `super`. */
function split(source: string): { code: string; tests: string[] } {
  const bare = source.replace(COMMENT_OR_LITERAL, (text) => ' '.repeat(text.length));
  const tests: string[] = [];
  let code = '';
  let done = 0;
  for (const { index, 0: head } of bare.matchAll(TEST_MODULE)) {
    if (index < done || !isBalanced(bare.slice(0, index))) continue;
    code += source.slice(done, index);
    done = head.endsWith(';') ? index + head.length : afterBlock(bare, index + head.length);
    tests.push(source.slice(index, done));
  }
  return { code: code + source.slice(done), tests };
}

const isBalanced = (code: string): boolean => code.split('{').length === code.split('}').length;

function afterBlock(code: string, inside: number): number {
  let depth = 1;
  let at = inside;
  for (; at < code.length && depth > 0; at++) depth += Number(code[at] === '{') - Number(code[at] === '}');
  return at;
}
