// Under a filter such as LFS, git stores something other than the file. We run no filter, so our trees hold the file
// as it is on disk, unless it is too large to copy for every snapshot and worktree.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readOptional } from '../base/optional-file.mjs';
import { configFolder } from '../base/places.mjs';
import { entryAt } from './disk.ts';
import { type Edits, readBlobs, records, storeFiles, type TreeEntry } from './entries.ts';
import { filterSettings } from './git.ts';
import { gitFolders } from './layout.ts';
import type { Repository } from './repository.ts';

/** As the last line of `info/attributes`, which is how our worktrees have it, this overrides every other rule. */
export const NO_FILTERS = '\n* -filter\n';

const MAX_FILTERED_BYTES = 32 * 2 ** 20;
const MAX_POINTER_BYTES = 1024;
const ANY_FILTER = ['.', ':(exclude,attr:!filter)', ':(exclude,attr:-filter)'];

/** The index entries of the filtered files that our trees take from the disk. */
export async function filteredFiles(checkout: Repository): Promise<(TreeEntry & { path: string })[]> {
  if (filterSettings(await checkout.settings()).length === 0 || rulesOutFilters(checkout)) return [];
  return records(await checkout.text(['ls-files', '-z', '-s', '--', ...ANY_FILTER])).flatMap((record) => {
    const [mode = '', id = ''] = record.split(' ');
    const path = record.slice(record.indexOf('\t') + 1);
    return isCopied(join(checkout.folder, path)) ? [{ path, mode, id }] : [];
  });
}

const rulesOutFilters = ({ folder }: Repository): boolean =>
  readOptional(join(gitFolders(folder)?.common ?? folder, 'info', 'attributes')).endsWith(NO_FILTERS);

/** Whether attributes may come from a file that is not tracked. */
export async function hasLooseAttributes({ folder, settings }: Repository): Promise<boolean> {
  const files = [
    join(folder, '.gitattributes'),
    join(gitFolders(folder)?.common ?? folder, 'info', 'attributes'),
    join(configFolder(), '..', 'git', 'attributes'),
  ];
  return 'core.attributesfile' in (await settings()) || files.some((file) => existsSync(file));
}

/** The edits that give a commit's filtered files their real contents, where those can be had without the filter. */
export async function unfilter(
  store: Repository,
  checkout: Repository,
  entries: Map<string, TreeEntry>,
): Promise<Edits> {
  const files = (await filteredFiles(checkout)).flatMap(({ path, id }) => {
    const entry = entries.get(path);
    return entry ? [{ path, entry, staged: entry.id === id }] : [];
  });
  if (files.length === 0) return new Map();
  const touched = new Set(records(await checkout.text(['diff-files', '-z', '--name-only', '--ignore-submodules'])));
  const blobs = await readBlobs(
    checkout,
    files.map(({ entry }) => entry.id),
  );
  const found = files.flatMap(({ path, entry, staged }) => {
    const intact = staged && !touched.has(path);
    const source = intact ? join(checkout.folder, path) : lfsObject(checkout.folder, blobs.get(entry.id));
    return source && isCopied(source) ? [{ path, mode: entry.mode, source }] : [];
  });
  const ids = await storeFiles(
    store,
    found.map(({ source }) => source),
  );
  return new Map(found.map(({ path, mode }, index) => [path, { mode, id: ids[index] as string }]));
}

/** The hash that an LFS pointer names; undefined for any other content. */
export function lfsHash(content: Buffer | undefined): string | undefined {
  if (!content || content.length > MAX_POINTER_BYTES) return undefined;
  return /^version https:\/\/git-lfs\S+\noid sha256:([0-9a-f]{64})\n/.exec(content.toString())?.[1];
}

/** The downloaded file that an LFS pointer stands for. */
export function lfsObject(folder: string, pointer: Buffer | undefined): string | undefined {
  const [hash, common] = [lfsHash(pointer), gitFolders(folder)?.common];
  if (!hash || !common) return undefined;
  const path = join(common, 'lfs', 'objects', hash.slice(0, 2), hash.slice(2, 4), hash);
  return existsSync(path) ? path : undefined;
}

function isCopied(path: string): boolean {
  const entry = entryAt(path);
  return entry?.isFile() === true && entry.size <= MAX_FILTERED_BYTES;
}
