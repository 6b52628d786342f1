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
