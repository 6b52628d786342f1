import { posix } from 'node:path';
import type { Edit } from './hunks.ts';

/** Something that a run could not find, and the line that says so. */
export interface Missing {
  kind: 'module' | 'symbol' | 'script' | 'file';
  name: string;
  line: string;
}

const ERROR_PATTERNS: Record<Missing['kind'], RegExp[]> = {
  module: [
    /(?:Cannot find (?:module|package)|No module named|Failed to resolve import|Could not (?:find|resolve)) ['"]([^'"]+)/,
    /(?:No module named|Failed to load url|cannot load such file --|no required module provides package) ([^\s;'"]+)/,
    /(?:file not found for module|unlinked crate|undeclared crate or module|no test target named) `([^`]+)/,
    /(?:can't open file|file or directory not found:|: \d+: cannot open) '?([^\s:']+)/,
    /(?:^|\s)([^\s:]+): (?:command )?not found/,
  ],
  symbol: [
    /(?:provide an export named|Named export|cannot import name|has no (?:attribute|exported member(?: named)?)) '([\w$]+)/,
    /(?:Cannot find name|NameError: name|unexpected keyword argument|error TS2339: Property) '([\w$]+)/,
    /(?<![\w$])([\w$]+)\)? is not (?:a function|a constructor|defined)/,
    /(?:cannot find [a-z ,]{1,50}|no (?:method|function|variant|associated)[a-z ]{0,30} named|no field|undeclared type) `(\w+)/,
    /unresolved imports? `(?:\w+::)*(\w+)/,
    /(?:function|struct|enum|module|method|constant) `(\w+)` is private/,
    /(?:undefined: (?:\w+\.)?|has no field or method |symbol: +\w+ |undefined method [`']|uninitialized constant )(\w+)/,
  ],
  script: [/(?:Missing script:|Command|Script not found|No rule to make target) ['"`]([^'"]+)/i],
  file: [/no such file or directory(?:, \w+|:) '([^']+)/i, /(?:^|\s)([^\s:]+): No such file/],
};

const MAX_LINE = 1000;
const MANIFEST = /(?:^|\/)(?:package\.json|pyproject\.toml|requirements[\w-]*\.txt|Cargo\.toml|go\.mod|Gemfile)$/;
const DECLARES = 'function\\*?|def|fn|func|class|const|let|var|struct|enum|type|trait|mod|interface|static';

export function missingOn(line: string): Missing | undefined {
  const head = line.slice(0, MAX_LINE);
  for (const [kind, patterns] of Object.entries(ERROR_PATTERNS) as [Missing['kind'], RegExp[]][]) {
    const name = patterns.map((pattern) => pattern.exec(head)?.[1]).find(Boolean);
    if (name) return { kind, name, line: head.replace(/^[#E]?\s+/, '') };
  }
  return undefined;
}

/** Whether the fix supplies what was missing. A fix that only stops asking for it, as by mending a typo, does not. */
export function isAddedBy(edits: Edit[], { kind, name }: Missing): boolean {
  // No test is written against a data file as it is against a function, so its absence is an ordinary bug.
  if (kind === 'file') return false;
  const gains = (pattern: RegExp) => (edit: Edit) => count(pattern, edit.after) > count(pattern, edit.before);
  const word = `(?<![\\w$])${name.replace(/[^\w]/g, '\\$&')}(?![\\w$])`;
  const mentioned = new RegExp(word, 'g');
  if (kind === 'script') return edits.some(gains(new RegExp(`${word}"? *:`, 'g')));
  if (kind === 'module') {
    const isNew = (edit: Edit): boolean => edit.before === undefined && providesModule(edit.path, name);
    return edits.some((edit) => isNew(edit) || (MANIFEST.test(edit.path) && gains(mentioned)(edit)));
  }
  const declared = `\\b(?:${DECLARES}) +${word}|^[ \\t]*(?:async +)?${word}(?:,?$| *[:=]|\\(.*\\{$)|exports\\.${word}`;
  const exported = `^[ \\t]*(?:export|module\\.exports|pub|from|import)\\b.*${word}`;
  const isFirstUse = (edit: Edit): boolean => count(mentioned, edit.before) === 0 && gains(mentioned)(edit);
  return [isFirstUse, gains(new RegExp(declared, 'gm')), gains(new RegExp(exported, 'gm'))].some((has) =>
    edits.some(has),
  );
}

/** Compares by the last name alone, since errors give modules as paths, URLs, aliases or dotted names. */
function providesModule(path: string, name: string): boolean {
  const stem = (file: string): string => posix.basename(file.replaceAll('\\', '/')).replace(/\.\w+$/, '');
  const provided = [stem(path), posix.basename(posix.dirname(path))];
  const dotted = /^\w+(?:\.\w+)+$/.test(name) ? name.split('.').slice(-1) : [];
  return [stem(name), ...dotted].some((wanted) => provided.includes(wanted));
}

const count = (pattern: RegExp, text = ''): number => text.match(pattern)?.length ?? 0;
