// A reproducer may lie where git ignores it, and so be in neither tree.
import { existsSync, mkdirSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { entryAt } from '../../workspace/disk.ts';
import { commandWords, isUnder } from '../rules/paths.ts';
import { withRelativePaths } from '../sides/environment.ts';
import type { Job, Reproducer } from '../types.ts';
import { copyFile, type Route } from './mirror.ts';

const SCRATCH_FOLDER = /(?:^|\/)\.?(?:te?mp|scratch)\//;

/** The given test files, and what the command names in a scratch folder. Elsewhere that could be build output. */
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
