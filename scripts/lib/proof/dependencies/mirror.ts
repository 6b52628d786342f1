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
import { isInside, listPaths } from '../../base/files.ts';
import { entryAt } from '../../workspace/disk.ts';
import { movePathsIn, mover } from './paths.ts';

/** The stores that package managers link from. Any other dot-folder is some tool's cache. */
const STORES = new Set(['.pnpm', '.bun', '.store', '.deno']);
/** Written in place by installers and generators. */
const GENERATED = new Set(['.bin', '.prisma']);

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

/** A real folder, since `npm ci` in the worktree would empty the user's own through a symlink. */
export function mirrorNodeModules(source: string, target: string, route: Route): void {
  mkdirSync(target, { recursive: true });
  for (const entry of readdirSync(source, { withFileTypes: true })) {
    const isPackages = entry.isDirectory() && (!entry.name.startsWith('.') || STORES.has(entry.name));
    const isCache = entry.isDirectory() && !isPackages && !GENERATED.has(entry.name);
    if (!isCache) mirrorEntry(entry, source, target, { ...route, link: route.link && isPackages });
  }
  const shims = listPaths(join(target, '.bin'));
  const move = mover([route.from, route.to]);
  for (const shim of shims.filter((path) => entryAt(path)?.isFile())) movePathsIn(shim, move);
}

function mirrorEntry(entry: Dirent, folder: string, targetFolder: string, route: Route): void {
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
