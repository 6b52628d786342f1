import { mkdirSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { basename, delimiter, dirname, isAbsolute, join, resolve } from 'node:path';
import { noResult } from '../base/errors.ts';
import { isInside, listPaths } from '../base/files.ts';
import { readOptional } from '../base/optional-file.mjs';
import { cacheFolder, configFolder, type Project, stateFolder } from '../base/places.mjs';
import { entryAt } from '../workspace/disk.ts';
import { followLinks } from '../workspace/follow-links.ts';
import { gitFolders } from '../workspace/layout.ts';
import type { Confinement } from './confinement.ts';
import { historyOf } from './history.ts';
import { installedForUser } from './home.ts';
import { installationOf, systemFolders, systemSecrets, toolchainOf } from './toolchain.ts';

/** Where bundlers and test runners insist on writing, among the packages. */
const CACHES = ['.cache', '.tmp', '.vite', '.vite-temp', '.vitest'];

export interface Grant {
  worktree: string;
  /** Installed packages within the worktree, which stay read-only. */
  dependencies: readonly string[];
  /** Folders of programs, beside those on our PATH. Their symlinks are followed, so no model may have written them. */
  programs?: readonly string[];
  network: boolean;
}

/** Within its git folder, which is in no patch and goes when the worktree does. */
export const tempFolderOf = (worktree: string): string => join(followLinks(worktree).path, '.git', 'temp');

/** Confines a program to a worktree, with the toolchain and the history to read. */
export async function confinementTo(
  project: Project,
  { worktree, dependencies, programs = [], network }: Grant,
): Promise<Confinement> {
  const temp = tempFolderOf(worktree);
  mkdirSync(temp, { recursive: true });
  for (const folder of dependencies) assertInPlace(worktree, folder);
  const checkouts = checkoutsOf(project);
  // A checkout that holds HOME also holds the toolchain.
  const closed = [...checkouts.filter((folder) => !isInside(folder, followLinks(homedir()).path)), stateFolder()];
  const isOpen = (path: string): boolean => !closed.some((folder) => isInside(folder, followLinks(path).path));
  const onPath = (process.env.PATH ?? '').split(delimiter).filter(isAbsolute).filter(isOpen);
  const homes = [process.env.JAVA_HOME, process.env.GOROOT].flatMap((home) => (home ? join(home, 'bin') : []));
  const toolchain = [
    ...toolchainOf([...onPath, ...homes, ...programs]),
    ...installationOf(process.execPath),
    ...installedForUser(),
  ].filter(isOpen);
  return {
    read: [
      ...systemFolders(),
      ...(network ? networkFiles().filter(isOpen) : []),
      ...toolchain,
      ...(await historyOf(project, worktree)),
      ...dependencies,
    ],
    write: [worktree, ...dependencies.flatMap(cachesIn)],
    hide: [homedir(), tmpdir(), '/tmp', stateFolder(), cacheFolder(), configFolder(), ...checkouts, ...systemSecrets()],
    temp,
    network,
  };
}

/** Code that ran earlier can move a folder above them, to write to them after all or to have another folder shown. */
function assertInPlace(worktree: string, folder: string): void {
  if (entryAt(folder)?.isDirectory() && !followLinks(folder).links.some(({ path }) => isInside(worktree, path))) return;
  throw noResult(`A command in the sandbox moved ${folder}.`, 'Leave the installed dependencies where they are.');
}

/** The project's working trees: this one, the main one and every linked one. */
function checkoutsOf({ root, store }: Project): string[] {
  const common = gitFolders(root)?.common;
  const linked = (common ? listPaths(join(common, 'worktrees')) : []).flatMap((record) => {
    const gitFile = readOptional(join(record, 'gitdir')).trim();
    return gitFile ? dirname(resolve(record, gitFile)) : [];
  });
  return [root, dirname(store), ...(common ? [common] : []), ...linked].map((folder) => followLinks(folder).path);
}

function cachesIn(packages: string): string[] {
  if (basename(packages) !== 'node_modules') return [];
  const caches = CACHES.map((name) => join(packages, name));
  for (const cache of caches.filter((each) => !entryAt(each))) mkdirSync(cache);
  return caches.filter((cache) => entryAt(cache)?.isDirectory());
}

/** The resolver's settings and a company's certificates may lie outside the system's folders. */
function networkFiles(): string[] {
  const names = Object.keys(process.env).filter((name) =>
    /CA_?(?:CERTS|BUNDLE|INFO)$|^SSL_CERT_|^PIP_CERT$/.test(name),
  );
  return ['/etc/resolv.conf', ...names.map((name) => process.env[name] ?? '')].filter(isAbsolute);
}
