// Reads the texts that the rules work on.
import { distinct } from '../base/lists.ts';
import type { Project } from '../base/places.mjs';
import { openStore } from '../workspace/repository.ts';
import { readFiles } from '../workspace/trees.ts';
import type { Edit } from './rules/hunks.ts';
import type { Mention } from './rules/imports.ts';

const MAX_SOURCE_LENGTH = 2 ** 20;
const MAX_LINE = 1000;

/** The texts of these paths in each of two trees, where it has them. */
export function readBoth(
  project: Project,
  first: string,
  second: string,
  paths: string[],
): Promise<[Map<string, string>, Map<string, string>]> {
  const read = async (tree: string): Promise<Map<string, string>> =>
    new Map([...(await readFiles(project, tree, paths))].map(([path, bytes]) => [path, bytes.toString()]));
  return Promise.all([read(first), read(second)]);
}

/** These files on both sides. Those too large to be written by hand, and binary ones, read as empty. */
export async function readEdits(project: Project, from: string, to: string, paths: string[]): Promise<Edit[]> {
  const [before, after] = await readBoth(project, from, to, paths);
  const source = (text?: string): string | undefined =>
    text && (text.length > MAX_SOURCE_LENGTH || text.includes('\0')) ? '' : text;
  return paths.map((path) => ({ path, before: source(before.get(path)), after: source(after.get(path)) }));
}

/** The lines of a tree that hold any of these texts as whole words. */
export async function findMentions(project: Project, tree: string, words: string[]): Promise<Mention[]> {
  const patterns = distinct(words).filter((word) => /^.+$/.test(word));
  if (patterns.length === 0) return [];
  const search = ['grep', '--no-color', '--no-column', '-IznwF', '-f', '-', tree];
  const { stdout } = await openStore(project).attempt(search, `${patterns.join('\n')}\n`);
  return stdout.split('\n').flatMap((found) => {
    const [name = '', line, text] = found.split('\0');
    return text && text.length < MAX_LINE ? { path: name.slice(tree.length + 1), line: Number(line), text } : [];
  });
}
