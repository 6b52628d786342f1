import {
  constants,
  copyFileSync,
  type Dirent,
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { isInside } from '../../base/files.ts';

/** The user's checkout and the worktree, and how files get from one to the other. */
export interface Route {
  from: string;
  to: string;
  link: boolean;
}

/** Makes `target` a real folder with the contents of `source`. */
export function mirrorFolder(source: string, target: string, route: Route): void {
  mkdirSync(target, { recursive: true });
  for (const entry of readdirSync(source, { withFileTypes: true })) mirrorEntry(entry, source, target, route);
}

export function mirrorEntry(entry: Dirent, folder: string, targetFolder: string, route: Route): void {
  const [source, target] = [join(folder, entry.name), join(targetFolder, entry.name)];
  if (entry.isDirectory()) mirrorFolder(source, target, route);
  else if (entry.isSymbolicLink()) mirrorLink(source, target, route);
  else if (entry.isFile() && !(route.link && hardLink(source, target))) copyFile(source, target);
}

/** What is there already stays: it is the worktree's own, or a hard link that a copy would write through. */
export function copyFile(source: string, target: string): void {
  if (!existsSync(target)) copyFileSync(source, target, constants.COPYFILE_FICLONE);
}

/** A link within the project leads into the worktree, so that a workspace's packages are the worktree's own. */
function mirrorLink(source: string, target: string, { from, to }: Route): void {
  const written = readlinkSync(source);
  const destination = resolve(dirname(source), written);
  const moved = isAbsolute(written) ? join(to, relative(from, destination)) : written;
  const isFolder = process.platform === 'win32' && existsSync(destination) && statSync(destination).isDirectory();
  rmSync(target, { force: true });
  symlinkSync(isInside(from, destination) ? moved : destination, target, isFolder ? 'junction' : 'file');
}

/** Fails across file systems, and for another user's files. */
function hardLink(source: string, target: string): boolean {
  try {
    linkSync(source, target);
    return true;
  } catch {
    return false;
  }
}
