import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmdirSync,
  rmSync,
  type Stats,
  symlinkSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { errorCode } from '../base/errors.ts';
import { listFolder, writeUsersFile } from '../base/files.ts';
import { ancestors } from './paths.ts';

/** A file, or a symlink whose bytes are its target. */
export interface DiskFile {
  kind: 'file' | 'symlink';
  bytes: Buffer;
  permissions: number;
}

export function readDiskFile(path: string): DiskFile | undefined {
  const entry = entryAt(path);
  const permissions = (entry?.mode ?? 0) & 0o777;
  if (entry?.isSymbolicLink()) return { kind: 'symlink', bytes: readlinkSync(path, 'buffer'), permissions };
  return entry?.isFile() ? { kind: 'file', bytes: readFileSync(path), permissions } : undefined;
}

/** Puts a file at a path in place of whatever file was there. With no file it removes, and prunes emptied folders. */
export function putDiskFile(root: string, path: string, file: DiskFile | undefined): void {
  const target = join(root, path);
  const present = entryAt(target);
  if (present && !(present.isFile() && file?.kind === 'file')) rmSync(target, { recursive: true });
  if (!file) pruneFolders(root, path);
  else if (file.kind === 'symlink') {
    mkdirSync(dirname(target), { recursive: true });
    symlinkSync(file.bytes, target);
  } else {
    writeUsersFile(target, file.bytes, file.permissions);
  }
}

/** Everything but folders under a folder, as paths from the root. */
export function filesUnder(root: string, folder: string): string[] {
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? filesUnder(root, `${folder}/${entry.name}`) : `${folder}/${entry.name}`,
  );
}

/** What is at a path, without following a symlink there. */
export function entryAt(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (errorCode(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

/** Tries again where a tool left read-only folders, or the git of a killed process is still writing. */
export function removeFolder(path: string, tries = 5): void {
  try {
    rmSync(path, { recursive: true, force: true });
  } catch (error) {
    if (tries === 1) throw error;
    makeWritable(path);
    removeFolder(path, tries - 1);
  }
}

function makeWritable(folder: string): void {
  if (!entryAt(folder)?.isDirectory()) return;
  chmodSync(folder, 0o700);
  for (const name of listFolder(folder)) makeWritable(join(folder, name));
}

function pruneFolders(root: string, path: string): void {
  for (const folder of ancestors(path)
    .reverse()
    .map((each) => join(root, each))) {
    if (!entryAt(folder)?.isDirectory() || listFolder(folder).length > 0) return;
    rmdirSync(folder);
  }
}
