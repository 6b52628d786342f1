// Ignored files that a program needs, such as `.env` or `dev.db`. Build output stays behind: carried over, it would
// have every worktree run the user's one build.
import { existsSync, mkdirSync, readdirSync, statSync, utimesSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { copyFile, type Route } from './mirror.ts';
import { movePathsIn, mover } from './paths.ts';

const MAX_FILES = 1000;
const MAX_BYTES = 256 * 2 ** 20;
const OUTPUT_FOLDER =
  /^(?:\..*|_?build|dist|out|target|bin|obj|coverage|htmlcov|__pycache__|DerivedData|te?mp|logs?|.*\.egg-info)$/;
const OUTPUT_FILE = /\.(?:py[cod]|[oa]|obj|so|dylib|dll|exe|class|wasm|map|tsbuildinfo|log|pid|lock|d\.[cm]?ts)$/;
const SCRIPT = /\.[cm]?js$/;

/** Copies an ignored file or folder, unless it is build output or too large. Says whether it did. */
export function carryLocal(path: string, { from, to }: Route): boolean {
  const files = filesAt(from, path);
  const isOutput = (file: string): boolean =>
    OUTPUT_FILE.test(file) || (SCRIPT.test(file) && (file !== path || hasSource(join(from, file))));
  if (!files || files.some(isOutput)) return false;
  for (const file of files.filter((each) => !existsSync(join(to, each)))) {
    const { atime, mtime } = statSync(join(from, file));
    mkdirSync(dirname(join(to, file)), { recursive: true });
    copyFile(join(from, file), join(to, file));
    if (basename(file).startsWith('.env')) movePathsIn(join(to, file), mover([from, to]));
    // Older than the worktree's sources, so that `make` rebuilds whatever output has slipped through.
    utimesSync(join(to, file), atime, mtime);
  }
  return true;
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
