// Who uses a file says more about it than its name does.
import { posix } from 'node:path';
import { ASSERTS, declaredIn, IMPORTS } from './declared-tests.ts';
import { usesTestFramework } from './harness.ts';
import { type Edit, isCodeLine } from './hunks.ts';
import { isHelper, isProduct, isTestPath, testFolderOf } from './paths.ts';

/** A line that holds a word which was searched for. */
export interface Mention {
  path: string;
  line: number;
  text: string;
}

const INDEX = /\/(?:index\.\w+|__init__\.py|[^/]+\.go)$/;
const EXTENSION = /\.\w+$/;
const EXPORTS = /\bexports?\b|^(?:def|class|module) |^\w+ *=/m;

const modulePath = (path: string): string => path.replace(INDEX, '').replace(EXTENSION, '');

/** The word by which other code imports a file. */
export const moduleName = (path: string): string => posix.basename(modulePath(path));

/** The files whose mentions import this one. */
export const importersOf = (path: string, mentions: Mention[]): string[] =>
  mentions.filter((mention) => mention.path !== path && imports(mention, path)).map((mention) => mention.path);

/** Whether a file with a test's name has nothing of a test in it, before the change or after. */
export const holdsNoTest = ({ path, before, after }: Edit): boolean =>
  [before, after].every((text) => declaredIn(path, text).length === 0 && !usesTestFramework(text));

/** For a file that holds no test. The product uses it, or tests import it as they do the code that they try. */
export function isSourceAfterAll({ path, before, after }: Edit, importers: string[]): boolean {
  if (importers.some(isProduct)) return true;
  const isPlainModule = [before, after].every(
    (text) => text === undefined || (EXPORTS.test(text) && !ASSERTS.test(text)),
  );
  return importers.some(isTestPath) && isPlainModule && !testFolderOf(path) && !isHelper(path);
}

function imports({ path: importer, text }: Mention, path: string): boolean {
  const isGoImport = importer.endsWith('.go') && /^\s*(?:\w+ )?"[^"]+"\s*$/.test(text);
  if (!isCodeLine(text) || !(isGoImport || IMPORTS.test(text))) return false;
  const relative = /['"](\.\.?\/[^'"]*)['"]/.exec(text)?.[1];
  if (relative) {
    const target = posix.join(importer, '..', relative).replace(/\/$/, '');
    return [target, modulePath(target)].includes(modulePath(path));
  }
  const words: string[] = text.match(/[\w-]+/g) ?? [];
  return [...moduleName(path).split('.'), testFolderOf(path)].every((word) => !word || words.includes(word));
}
