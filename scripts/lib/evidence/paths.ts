import { readFileSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join, relative, resolve, sep } from 'node:path';
import { isInside } from '../base/files.ts';
import { distinct } from '../base/lists.ts';
import type { Project } from '../base/places.mjs';

export const MAX_CITED_BYTES = 8 * 2 ** 20;
const DEPENDENCY_FOLDER = /(?:^|\/)(?:node_modules|site-packages)\//;

/** The tree that the seats read, the folder where they read it, and the installed dependencies that they were offered. */
export interface CitedSnapshot {
  tree: string;
  folder?: string;
  dependencies?: string[];
}

/** The paths in the project that a written path may mean, likeliest first; none if it leaves the project. */
export function projectPaths(written: string, project: Project, snapshot: CitedSnapshot): string[] {
  const bases = [snapshot.folder ?? [], project.root].flat().flatMap((base) => [base, realPath(base) ?? base]);
  const paths = spellings(written, basename(project.root)).flatMap((spelling) => {
    const absolute = resolve(project.root, spelling);
    const named = relativeTo(bases, absolute);
    // A link counts only if it ends in the project.
    const linked = relativeTo(bases, realPath(named === undefined ? absolute : join(project.root, named)));
    return [named, linked].filter((path) => path !== undefined);
  });
  return distinct(paths);
}

/** An installed dependency is in no tree, so it is read from the user's disk, by its real path alone. */
export function readDependency(path: string, project: Project, snapshot: CitedSnapshot): Buffer | undefined {
  const file = join(project.root, path);
  const offered = snapshot.dependencies?.some((folder) => isInside(resolve(project.root, folder), file));
  if (!(offered || DEPENDENCY_FOLDER.test(path)) || realPath(file) !== file) return undefined;
  try {
    const entry = statSync(file);
    return entry.isFile() && entry.size <= MAX_CITED_BYTES ? readFileSync(file) : undefined;
  } catch {
    return undefined;
  }
}

function spellings(written: string, projectName: string): string[] {
  if (written.includes('\0')) return [];
  const plain = written
    .replace(/^file:\/\/(?:\/(?=[a-z]:))?(.*)/i, (_, path: string) => path.replaceAll('%20', ' '))
    .replaceAll('\\', '/')
    .replace(/^~(?=\/)/, homedir);
  // `a/` and `b/` come from diffs, `@` from mentions, and `#name` or `::name` points at a part of the file.
  const bare = plain.replace(/^(?:[ab]\/|@)/, '').replace(/(?:#|::| \()[^/]*$/, '');
  const unnamed = plain.startsWith(`${projectName}/`) ? plain.slice(projectName.length + 1) : plain;
  return distinct([written, plain, bare, unnamed, plain.normalize('NFC'), plain.normalize('NFD')]);
}

function relativeTo(bases: string[], path: string | undefined): string | undefined {
  const base = path && bases.find((folder) => isInside(folder, path));
  return base ? relative(base, path).split(sep).join('/') : undefined;
}

function realPath(path: string): string | undefined {
  try {
    return realpathSync(path);
  } catch {
    return undefined;
  }
}
