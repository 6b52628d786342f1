// A plan's path is a file, a folder, or a pattern with `*`, `**` or `{a,b}`. Brackets and parentheses are plain
// characters, since web frameworks name their folders with them.

import picomatch from 'picomatch';
import { inWaves } from '../../../base/waves.ts';
import { canonical } from './items.ts';
import type { Plan, Task } from './read.ts';

const WILDCARD = /[*{]/;

export const evenPath = (path: string): string =>
  canonical(path)
    .replaceAll('\\', '/')
    .replace(/^(\.?\/)+/, '');

/** `src/pay.js:2-4`, `src/pay.js#L2` and `src/pay.js (new)` all name one file. */
export const withoutRemark = (path: string): string =>
  path.replace(/ (?:\([^()]*\)$|[—–-] .*)/, '').replace(/(?<=\.\w+)[:#][^/]*$|:\d[\d,:–-]*$/, '');

/** Whether a plan lets a file change. A path that it rules out gives way only to one that lies within that. */
export function planAllows({ paths, forbidden }: Pick<Plan, 'paths' | 'forbidden'>): (file: string) => boolean {
  const allowed = allows(paths);
  const bans = forbidden.map((path) => {
    const covers = allows([path]);
    return { covers, lifted: allows(paths.filter((other) => covers(bare(other)))) };
  });
  return (file) => allowed(file) && bans.every(({ covers, lifted }) => !covers(file) || lifted(file));
}

/** Whether a file lies within any of these paths. What looks like a remark may also be part of a name. */
export function allows(written: readonly string[]): (file: string) => boolean {
  const paths = [...written, ...written.map(withoutRemark)];
  const patterns = paths
    .filter((path) => WILDCARD.test(path))
    .map((path) => bare(path).replace(/[()[\]!?+@|]/g, '\\$&'))
    .flatMap((pattern) => (pattern.endsWith('*') ? pattern : [pattern, `${pattern}/**`]));
  const matches = picomatch(patterns, { dot: true, windows: false });
  return (name) => {
    const file = canonical(name);
    return paths.some((path) => `${file}/`.startsWith(`${bare(path)}/`)) || matches(file);
  };
}

/** Whether two lists could name the same file. In doubt they do, and no paths at all could be anywhere. */
export function overlap(ours: readonly string[], theirs: readonly string[]): boolean {
  const meet = (a: string, b: string): boolean => a.startsWith(b) || b.startsWith(a);
  if (ours.length === 0 || theirs.length === 0) return true;
  return ours.map(stem).some((a) => theirs.map(stem).some((b) => meet(a, b)));
}

/** Why a model may not put this path into a plan. */
export function pathFault(written: string): string | undefined {
  const path = withoutRemark(evenPath(written));
  if (/^([/\\~]|[a-z]:)/i.test(written.trim()) || path.split('/').includes('..'))
    return "must be relative to the project's root, and stay inside it";
  if (/^[.*/]*$/.test(path)) return 'allows the whole project; name the files or folders that the task changes';
  return /^\.(git|conclave)(\/|$)/i.test(path) ? "is not the project's own to change" : undefined;
}

const bare = (path: string): string => path.replace(/\/$/, '');

/** What every file within the path begins with. In lower case, as some file systems compare. */
const stem = (path: string): string => `${bare(withoutRemark(path))}/`.split(WILDCARD, 1).join('').toLowerCase();

/** Tasks in the order that they can be built. Those of one wave wait for none of the others, and share no path. */
export const taskWaves = <T extends Pick<Task, 'id' | 'after' | 'paths'>>(
  tasks: readonly T[],
): { waves: T[][]; stuck: T[] } =>
  inWaves(tasks, { idOf: ({ id }) => id, needs: ({ after }) => after, clash: (a, b) => overlap(a.paths, b.paths) });
