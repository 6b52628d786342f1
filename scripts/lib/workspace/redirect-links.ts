import { existsSync, mkdirSync, readdirSync, realpathSync, symlinkSync, unlinkSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { isInside, writeJson } from '../base/files.ts';
import { readOptional } from '../base/optional-file.mjs';
import { entryAt } from './disk.ts';
import { followLinks, readLink } from './follow-links.ts';

/** Points each symlink that leads into the checkout at the same place in the worktree, so that no write gets there. */
export function redirectLinks(root: string, worktree: string): void {
  const own = realpathSync(worktree);
  const made: Record<string, string> = {};
  for (const link of linksUnder(own)) {
    const { path } = followLinks(link);
    if (!isInside(root, path) || isInside(own, path)) continue;
    const target = join(own, relative(root, path));
    const [original, moved] = [entryAt(path), followLinks(target).path];
    // An interpreter in an ignored folder stays behind, and must still be found.
    if (original?.isFile() && original.mode & 0o111 && !existsSync(moved)) continue;
    if (original?.isDirectory() && isInside(own, moved) && !entryAt(moved)) mkdirSync(moved, { recursive: true });
    unlinkSync(link);
    symlinkSync(target, link, original?.isDirectory() ? 'junction' : 'file');
    made[relative(own, link).replaceAll(sep, '/')] = target;
  }
  if (Object.keys(made).length > 0) writeJson(recordOf(own), made);
}

/** Those that still are as `redirectLinks` left them, and so are nobody's change. */
export function redirectedLinks(worktree: string): string[] {
  const made: Record<string, string> = JSON.parse(readOptional(recordOf(worktree)) || '{}');
  return Object.keys(made).filter((path) => readLink(join(worktree, path)) === made[path]);
}

const recordOf = (worktree: string): string => join(worktree, '.git', 'CONCLAVE_LINKS');

function linksUnder(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    if (entry.isSymbolicLink()) return join(folder, entry.name);
    return entry.isDirectory() && entry.name !== '.git' ? linksUnder(join(folder, entry.name)) : [];
  });
}
