// Trees as lists of files. Ours hold files and symlinks only; a commit's tree may also hold submodules.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { distinct } from '../base/lists.ts';
import { type Repository, withScratch } from './repository.ts';

export const MODE = {
  file: '100644',
  executable: '100755',
  symlink: '120000',
  submodule: '160000',
  folder: '040000',
} as const;

export interface TreeEntry {
  mode: string;
  id: string;
}

/** What to put at each path; undefined removes it. */
export type Edits = Map<string, TreeEntry | undefined>;

export interface Difference {
  path: string;
  before: TreeEntry | undefined;
  after: TreeEntry | undefined;
}

/** The records of git's `-z` output. */
export const records = (output: string): string[] => output.split('\0').slice(0, -1);

export const nulSeparated = (items: readonly string[]): string => items.map((item) => `${item}\0`).join('');

export const sameEntry = (a: TreeEntry | undefined, b: TreeEntry | undefined): boolean =>
  a?.id === b?.id && a?.mode === b?.mode;

const listing = (repository: Repository, tree: string, flags: readonly string[] = []): Promise<string> =>
  aboutTrees(repository, ['ls-tree', '-r', '-z', ...flags], [tree]);

export const listNames = async (repository: Repository, tree: string): Promise<string[]> =>
  (await listing(repository, tree)).match(/(?<=\t)[^\0]+/g) ?? [];

export async function listEntries(
  repository: Repository,
  tree: string,
  flags: readonly string[] = [],
): Promise<Map<string, TreeEntry>> {
  const entries = new Map<string, TreeEntry>();
  for (const record of records(await listing(repository, tree, flags))) {
    const tab = record.indexOf('\t');
    const id = record.slice(record.indexOf(' ', 7) + 1, tab);
    entries.set(record.slice(tab + 1), { mode: record.slice(0, 6), id });
  }
  return entries;
}

/** Git is asked about a pair in one order, so that its answer serves both ways. */
export async function compareTrees(repository: Repository, from: string, to: string): Promise<Difference[]> {
  if (from === to) return [];
  const found = parseDifferences(await aboutTrees(repository, ['diff-tree', '-r', '-z'], [from, to].sort()));
  return from < to ? found : found.map(({ path, before, after }) => ({ path, before: after, after: before }));
}

const MOST_REMEMBERED = 16;
const MAX_REMEMBERED_LENGTH = 2 ** 20;
const remembered = new Map<string, Promise<string>>();

/** Git's answer about trees. One that is named by its id never changes, and a check asks the same things many times. */
export async function aboutTrees(repository: Repository, args: string[], trees: string[]): Promise<string> {
  const key = [repository.gitFolder, ...args, ...trees].join(' ');
  const asked = remembered.get(key) ?? repository.text([...args, ...trees]);
  if (trees.every((id) => /^[\da-f]{40,64}$/.test(id))) remembered.set(key, asked);
  for (const old of [...remembered.keys()].slice(0, -MOST_REMEMBERED)) remembered.delete(old);
  const answer = await asked.catch(() => undefined);
  if (answer === undefined || answer.length > MAX_REMEMBERED_LENGTH) remembered.delete(key);
  return asked;
}

/** Reads git's raw diff format. */
export function parseDifferences(output: string): Difference[] {
  const entry = (mode = '', id = ''): TreeEntry | undefined => (mode === '000000' ? undefined : { mode, id });
  return [...output.matchAll(/:(\d+) (\d+) (\w+) (\w+) \w\0([^\0]+)\0/g)].map(
    ([, oldMode, newMode, oldId, newId, path = '']) => ({
      path,
      before: entry(oldMode, oldId),
      after: entry(newMode, newId),
    }),
  );
}

/** The contents of blobs, by the ids or `tree:path` names that were given. What is no blob is left out. */
export async function readBlobs(repository: Repository, names: readonly string[]): Promise<Map<string, Buffer>> {
  const blobs = new Map<string, Buffer>();
  if (names.length === 0) return blobs;
  const wanted = distinct(names);
  const output = await repository.bytes(['cat-file', '--batch'], `${wanted.join('\n')}\n`);
  let at = 0;
  for (const name of wanted) {
    const start = output.indexOf('\n', at) + 1;
    const [, type, size] = output.toString('latin1', at, start - 1).split(' ');
    if (type === 'blob') blobs.set(name, output.subarray(start, start + Number(size)));
    at = size === undefined ? start : start + Number(size) + 1;
  }
  return blobs;
}

/** Those of these objects that the repository has. */
export async function presentObjects(repository: Repository, ids: readonly string[]): Promise<string[]> {
  if (ids.length === 0) return [];
  const answers = await repository.text(['cat-file', '--batch-check'], `${ids.join('\n')}\n`);
  return answers.match(/^[\da-f]+(?= (?:tree|commit|blob) )/gm) ?? [];
}

/** Stores files byte for byte, and returns their ids in order. */
export async function storeFiles(store: Repository, files: readonly string[]): Promise<string[]> {
  if (files.length === 0) return [];
  const quoted = files.map((file) => `"${file.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"\n`);
  return (await store.text(['hash-object', '-w', '--no-filters', '--stdin-paths'], quoted.join(''))).split('\n');
}

export const storeContents = (store: Repository, contents: readonly (string | Buffer)[]): Promise<string[]> =>
  withScratch(store, (folder) => {
    mkdirSync(folder);
    const files = contents.map((content, index) => {
      writeFileSync(join(folder, String(index)), content);
      return join(folder, String(index));
    });
    return storeFiles(store, files);
  });

/** The tree with these edits, and with other trees grafted in as folders. */
export async function editTree(
  store: Repository,
  tree: string,
  edits: Edits,
  grafts: ReadonlyMap<string, string> = new Map(),
): Promise<string> {
  if (edits.size === 0 && grafts.size === 0) return tree;
  const lines = [...edits].map(([path, entry]) => `${entry?.mode ?? 0} ${entry?.id ?? tree}\t${path}`);
  return withScratch(store, async (index) => {
    const draft = store.with({ GIT_INDEX_FILE: index });
    await draft.text(['read-tree', tree]);
    if (lines.length > 0) await draft.text(['update-index', '-z', '--index-info'], nulSeparated(lines));
    for (const [path, graft] of grafts) await draft.text(['read-tree', `--prefix=${path}/`, graft]);
    return draft.text(['write-tree', '--missing-ok']);
  });
}

export const withoutPaths = (store: Repository, tree: string, paths: Iterable<string>): Promise<string> =>
  editTree(store, tree, new Map([...paths].map((path) => [path, undefined])));
