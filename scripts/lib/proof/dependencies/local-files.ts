// Ignored files that a program needs, such as `.env` or `dev.db`. Build output stays behind: carried over, it would
// have every worktree run the user's one build.
import { existsSync, mkdirSync, readdirSync, statSync, utimesSync } from 'node:fs';
import { basename, dirname, join, posix } from 'node:path';
import { entryAt } from '../../workspace/disk.ts';
import { commandWords, isUnder } from '../rules/paths.ts';
import type { Job, Reproducer } from '../types.ts';
import { copyFile, type Route } from './mirror.ts';
import { movePathsIn, mover, withRelativePaths } from './paths.ts';

const MAX_FILES = 1000;
const MAX_BYTES = 256 * 2 ** 20;
const OUTPUT_FOLDER =
  /^(?:\..*|_?build|dist|out|target|bin|obj|coverage|htmlcov|__pycache__|DerivedData|te?mp|logs?|.*\.egg-info)$/;
const OUTPUT_FILE = /\.(?:py[cod]|[oa]|obj|so|dylib|dll|exe|class|wasm|map|tsbuildinfo|log|pid|lock|d\.[cm]?ts)$/;
const SCRIPT = /\.[cm]?js$/;
const SCRATCH_FOLDER = /(?:^|\/)\.?(?:te?mp|scratch)\//;

/** Copies an ignored file or folder, unless it is build output or too large. Says whether it did. */
export function carryLocal(path: string, { from, to }: Route, withholds: (file: string) => boolean): boolean {
  const files = filesAt(from, path);
  const isOutput = (file: string): boolean =>
    OUTPUT_FILE.test(file) || (SCRIPT.test(file) && (file !== path || hasSource(join(from, file))));
  if (!files || files.some(isOutput)) return false;
  for (const file of files.filter((each) => !existsSync(join(to, each)) && !withholds(each))) {
    const { atime, mtime } = statSync(join(from, file));
    mkdirSync(dirname(join(to, file)), { recursive: true });
    copyFile(join(from, file), join(to, file));
    if (basename(file).startsWith('.env')) movePathsIn(join(to, file), mover([from, to]));
    // Older than the worktree's sources, so that `make` rebuilds whatever output has slipped through.
    utimesSync(join(to, file), atime, mtime);
  }
  return true;
}

/**
 * A reproducer may lie where git ignores it, and so be in neither tree: these are the given test files, and what the
 * command names in a scratch folder. Elsewhere that could be build output.
 */
export function scratchFiles(root: string, { repro, folder = '.', testFiles = [] }: Job & Reproducer): string[] {
  const named = commandWords(withRelativePaths(repro, root, folder)).map((word) => posix.join(folder, word));
  return [...testFiles, ...named.filter((path) => SCRATCH_FOLDER.test(path) && existsSync(join(root, path)))];
}

/** Copies those of the files that lie among what was left out. */
export function carryScratch(files: readonly string[], leftOut: readonly string[], { from, to }: Route): void {
  for (const file of files.filter((path) => leftOut.some((each) => isUnder(each, path)))) {
    if (!entryAt(join(from, file))?.isFile() || existsSync(join(to, file))) continue;
    mkdirSync(dirname(join(to, file)), { recursive: true });
    copyFile(join(from, file), join(to, file));
  }
}

/** Undefined for a folder of output, and beyond the limits. */
function filesAt(root: string, start: string): string[] | undefined {
  const pending = [start];
  const files: string[] = [];
  let bytes = 0;
  for (const path of pending) {
    const entry = existsSync(join(root, path)) ? statSync(join(root, path)) : undefined;
    if (entry?.isDirectory()) {
      if (OUTPUT_FOLDER.test(basename(path))) return undefined;
      pending.push(
        ...readdirSync(join(root, path))
          .slice(0, MAX_FILES)
          .map((name) => `${path}/${name}`),
      );
    } else if (entry?.isFile()) {
      files.push(path);
      bytes += entry.size;
    }
    if (pending.length > MAX_FILES || bytes > MAX_BYTES) return undefined;
  }
  return files;
}

const hasSource = (script: string): boolean =>
  ['.ts', '.tsx', '.mts', '.cts'].some((extension) => existsSync(script.replace(SCRIPT, extension)));
