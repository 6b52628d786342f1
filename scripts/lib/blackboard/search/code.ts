// The code that a fix touched, so that another bug there finds it whatever the words of its report.
import { posix } from 'node:path';
import { distinct } from '../../base/lists.ts';
import type { Draft } from '../experience.ts';

const TEST_FILE = /(?:^|[/_.-])(?:tests?|specs?)(?:[/_.-])|Tests?\.\w+$/;

/** The line that begins a function, in the common languages. */
const DEFINITION = [
  /\b(?:function\*?|def|fn|func|fun|sub)\s+(?:\([^)]{0,80}\)\s*)?(?:self\.)?([\w$]+)/,
  /([\w$]+)\s*[=:]\s*(?:async\s*)?(?:function\b|\([^)]{0,200}\)[^=]{0,80}=>|[\w$]+\s*=>)/,
  /^\s*(?:[\w<>[\],*&:]+\s+){0,6}(?!(?:if|for|while|switch|catch|return|function)\b)([\w$]+)\s*\([^;]{0,200}\{\s*$/,
];

export interface TouchedCode {
  files: string[];
  functions: string[];
}

/** The source files of an experience's fix, and the function around each changed line, as far as its patch shows it. */
export function touchedCode({ fix }: Draft): TouchedCode {
  const { files, patch } = Object(fix);
  const sources = (Array.isArray(files) ? files : []).filter(
    (path) => typeof path === 'string' && !TEST_FILE.test(path),
  );
  const parts = typeof patch === 'string' ? patch.split(/^(?=diff --git )/m) : [];
  const hunks = parts
    .filter((part) => !TEST_FILE.test(/^\+\+\+ (.*)/m.exec(part)?.[1] ?? ''))
    .flatMap((part) => part.split(/^@@ .*? @@/m).slice(1));
  return { files: sources, functions: distinct(hunks.flatMap(functionsIn)) };
}

/** How surely a text speaks of that code. A function called `total` may be meant, or just the word. */
export function mentionOf({ files, functions }: TouchedCode, text: string): 'sure' | 'possible' | undefined {
  const names = new Set(text.match(/[\w$]+/g));
  const named = functions.filter((name) => names.has(name));
  const inFile = files.some((path) => text.includes(posix.basename(path)));
  const asCode = (name: string): boolean =>
    /.[A-Z_]/.test(name) || text.includes(`${name}(`) || text.includes(`\`${name}`);
  if (named.some((name) => inFile || asCode(name))) return 'sure';
  return named.length > 0 || inFile ? 'possible' : undefined;
}

/** A hunk begins with git's name for the function above it. */
function functionsIn(hunk: string): string[] {
  const found: string[] = [];
  let current: string | undefined;
  for (const [at, line] of hunk.split('\n').entries()) {
    const code = line.slice(1, 300);
    current = DEFINITION.map((pattern) => pattern.exec(code)?.[1]).find(Boolean) ?? current;
    if (current && at > 0 && /^[+-]/.test(line)) found.push(current);
  }
  return found;
}
