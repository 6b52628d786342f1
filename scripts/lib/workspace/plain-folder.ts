// A project outside git has no ignore rules to speak of, and may be someone's whole home folder.

import { type Dirent, existsSync, lstatSync, readdirSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { badInput } from '../base/errors.ts';
import { digits } from '../base/text.ts';

const MAX_ENTRIES = 20_000;
const MAX_MEGABYTES = 500;

/** Names that are left out at any depth: installed packages, caches and credentials. */
export const LEFT_OUT = `node_modules bower_components .venv venv __pycache__ .tox .mypy_cache .pytest_cache .ruff_cache
  target .gradle .next .nuxt .cache .local .hg .svn .DS_Store .env .env.local .ssh .gnupg .aws .netrc`.split(/\s+/);

/** A home folder is treated alike even under git, where a few dotfiles are tracked and nothing is ignored. */
export const isHome = (folder: string): boolean => existsSync(homedir()) && realpathSync(homedir()) === folder;

/** Stops at the limit, where git would walk the whole folder before it said anything. */
export function refuseCrowdedFolder(root: string): void {
  const skipped = new Set([...LEFT_OUT, '.git', '.conclave']);
  const pending = [root];
  let count = 0;
  for (const folder of pending) {
    for (const entry of readableEntries(folder).filter(({ name }) => !skipped.has(name))) {
      if (++count > MAX_ENTRIES) throw tooBig(root, `${digits(MAX_ENTRIES)} files and folders`);
      if (entry.isDirectory()) pending.push(join(folder, entry.name));
    }
  }
}

export function refuseHeavyFiles(root: string, paths: readonly string[]): void {
  const size = (path: string): number => lstatSync(join(root, path), { throwIfNoEntry: false })?.size ?? 0;
  if (paths.reduce((sum, path) => sum + size(path), 0) > MAX_MEGABYTES * 2 ** 20)
    throw tooBig(root, `${MAX_MEGABYTES} MB`);
}

const tooBig = (root: string, limit: string): Error =>
  badInput(
    `${root} is over the limit of ${limit} for a home folder or a folder outside git.`,
    "Run Conclave in the project's own folder, or run `git init` there and list what to leave out in .gitignore.",
  );

/** None if it cannot be opened: git passes over such a folder too. */
export function readableEntries(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
