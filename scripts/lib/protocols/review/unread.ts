// Which changed files are not worth a model's reading, and why. A change has no say in that: marks count as the base has them.
import { isUtf8 } from 'node:buffer';
import picomatch from 'picomatch';
import type { Project } from '../../base/places.mjs';
import { isLockFile } from '../../proof/rules/paths.ts';
import { nulSeparated, records } from '../../workspace/entries.ts';
import { openStore, withScratch } from '../../workspace/repository.ts';

export interface Unread {
  path: string;
  reason: string;
}

/** `git check-attr`'s word on `linguist-generated` and `linguist-vendored`. Undefined where it has none. */
export type Marks = { generated?: boolean; vendored?: boolean };

const GENERATED = /\.min\.(?:js|css)$|\.(?:js|css)\.map$|\.pb\.(?:go|cc|h)$|_pb2(?:_grpc)?\.py$/;
const GENERATED_HEADER = /^\W*(?:@generated\b|Code generated .* DO NOT EDIT)/m;
const HEADER_BYTES = 500;
const VENDORED = /^(?:vendor|third[-_]party)\/|(?:^|\/)(?:node_modules|bower_components)\//;
const SOURCE =
  /\.(?:[cm]?[jt]sx?|py|rb|php|go|rs|java|kts?|swift|cs|c|h|cc|cpp|sh|sql|lua|pl|html|css|json|ya?ml|toml|md)$/i;
/** Text may hold a stray NUL. Padding and binary numbers give far more. */
const MOST_NULS = 0.05;

/** As in `.gitignore`, a pattern with no slash fits at any depth, and a folder stands for all that is in it. */
export function excluder(globs: readonly string[]): (path: string) => boolean {
  const patterns = globs.flatMap((glob) => {
    const plain = glob.replace(/^\.?\/|\/$/g, '');
    const placed = /\/./.test(glob) ? plain : `**/${plain}`;
    return plain ? [placed, `${placed}/**`] : [];
  });
  return picomatch(patterns, { dot: true, nonegate: true });
}

/** By its name and marks. */
export function whyUnreadByName(path: string, { generated, vendored }: Marks): string | undefined {
  // People write `requirements.txt`, and a wrong line in it is a defect like any other.
  const isLock = (isLockFile(path) && !path.endsWith('.txt')) || /(?:^|\/)(?:flake|deno|Podfile)\.lock$/.test(path);
  if (isLock && generated !== false) return 'lock file';
  if (generated ?? GENERATED.test(path)) return 'generated';
  return (vendored ?? VENDORED.test(path)) ? 'vendored' : undefined;
}

export function whyUnreadByContent(path: string, marks: Marks, before?: Buffer, after?: Buffer): string | undefined {
  const isGenerated = (bytes?: Buffer): boolean =>
    GENERATED_HEADER.test(bytes?.toString('latin1', 0, HEADER_BYTES) ?? '');
  if (marks.generated !== false && isGenerated(before) && isGenerated(after ?? before)) return 'generated';
  const latest = after ?? before;
  return latest && isBinary(path, latest) ? 'binary' : undefined;
}

/** Git calls any file with a NUL binary, which would let one byte hide a source file. */
export function isBinary(path: string, bytes: Buffer): boolean {
  if (!bytes.includes(0) || SOURCE.test(path) || /^(?:fffe|feff|2321)/.test(bytes.toString('hex', 0, 2))) return false;
  return !isUtf8(bytes) || bytes.filter((byte) => byte === 0).length > Math.max(1, bytes.length * MOST_NULS);
}

export function readMarks(project: Project, tree: string, paths: readonly string[]): Promise<Map<string, Marks>> {
  const store = openStore(project);
  return withScratch(store, async (index) => {
    const draft = store.with({ GIT_INDEX_FILE: index });
    await draft.text(['read-tree', tree]);
    const asking = ['check-attr', '--cached', '-z', '--stdin', 'linguist-generated', 'linguist-vendored'];
    // Each answer is a path, an attribute and its value.
    const values = records(await draft.text(asking, nulSeparated(paths))).filter((_, at) => at % 3 === 2);
    const flag = (value = ''): boolean | undefined => ({ set: true, true: true, unset: false, false: false })[value];
    return new Map(
      paths.map((path, at) => [path, { generated: flag(values[2 * at]), vendored: flag(values[2 * at + 1]) }]),
    );
  });
}
