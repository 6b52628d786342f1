import { existsSync, realpathSync, unlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { errorCode } from '../../base/errors.ts';
import { isInside } from '../../base/files.ts';
import { distinct } from '../../base/lists.ts';
import type { Project } from '../../base/places.mjs';
import { withheldPaths } from '../../workspace/capture.ts';
import { entryAt } from '../../workspace/disk.ts';
import { listIgnored } from '../../workspace/ignored-files.ts';
import { ancestors } from '../../workspace/paths.ts';
import { LEFT_OUT } from '../../workspace/plain-folder.ts';
import { redirectLinks } from '../../workspace/redirect-links.ts';
import { openCheckout, openStore } from '../../workspace/repository.ts';
import { isSecretFile } from '../../workspace/secret-files.ts';
import { ignoreInWorktree } from '../../workspace/worktrees.ts';
import type { Job } from '../types.ts';
import { carryLocal, carryScratch } from './local-files.ts';
import { mirrorFolder, mirrorNodeModules, type Route } from './mirror.ts';
import {
  carryVirtualEnvironment,
  interpreterFolders,
  isVirtualEnvironment,
  OUTER_ENVIRONMENT,
  outerEnvironment,
} from './python.ts';

export interface Carried {
  /** Set if there was nothing to carry. */
  isBare?: boolean;
  /** The virtual environments in the worktree, as absolute paths. Put one's `bin` first in PATH to use it. */
  environments: string[];
  /** The ignored files and folders that stayed behind, such as build output. */
  leftOut: string[];
  /** The folders of installed packages in the worktree, as absolute paths. */
  packages: string[];
  /** The folders of programs outside it that its environments need. */
  interpreters: string[];
  /** The ignored env and key files. Where the worktree is for the sandbox, they stay behind. */
  secrets: string[];
}

export const nothingCarried = (): Carried => ({
  environments: [],
  leftOut: [],
  packages: [],
  interpreters: [],
  secrets: [],
});

interface CarryOptions extends Pick<Job, 'copy' | 'scratch' | 'sandbox'> {
  /** Nothing in the worktree is merged back, so a link in its tree may give way to a real folder. */
  throwaway?: boolean;
  /** The project's `ignoredPaths`, if they were listed while the worktree was made. */
  listed?: readonly string[];
}

const VENDORED = /(?:^|\/)(?:vendor(?:\/bundle)?|\.bundle|bower_components|deps|Pods|\.yarn(?:\/\w+)?)$/;
/** Carried even where nobody has told git to ignore them, or else only the fix would have them. */
const USUAL = ['node_modules', '.venv', 'venv'];

/** Makes the project's installed dependencies work in a worktree, while the worktree's own code is what runs. */
export async function carryDependencies(
  project: Project,
  folder: string,
  { copy, scratch = [], sandbox, throwaway, listed }: CarryOptions = {},
): Promise<Carried> {
  const route = { from: project.root, to: folder, link: !copy };
  const ignored = (listed ?? (await ignoredPaths(project))).filter(
    (path) => !isInside(join(project.root, path), folder),
  );
  // The tree may hold a link such as `.venv`, and what is written through that lands in the user's own folder.
  const isLink = (path: string): boolean => entryAt(join(folder, path))?.isSymbolicLink() === true;
  const reachable = ignored.filter((path) => !ancestors(path).some(isLink));
  if (throwaway) for (const path of reachable.filter(isLink)) unlinkSync(join(folder, path));
  const paths = reachable.filter((path) => !isLink(path));

  const secrets: string[] = [];
  const withholds = (file: string): boolean => {
    if (!isSecretFile(project.root, file)) return false;
    secrets.push(file);
    return sandbox === true;
  };
  const leftOut = paths.filter((path) => !carryReadable(path, route, withholds));
  if (!throwaway)
    ignoreInWorktree(
      folder,
      paths.filter((path) => !leftOut.includes(path)),
    );
  carryScratch(
    scratch.filter((file) => !withholds(file)),
    leftOut,
    route,
  );
  const environments = paths.map((path) => join(folder, path)).filter(isVirtualEnvironment);

  const outer = outerEnvironment(project.root);
  if (outer) {
    environments.unshift(join(folder, OUTER_ENVIRONMENT));
    carryVirtualEnvironment(outer, join(folder, OUTER_ENVIRONMENT), route);
  }
  for (const environment of environments) writeFileSync(join(environment, '.gitignore'), '*\n');
  redirectLinks(project.root, folder);

  const originals = [
    ...paths.map((path) => join(project.root, path)).filter(isVirtualEnvironment),
    ...(outer ? [outer] : []),
  ];
  const packages = distinct([...packagesAmong(folder, paths), ...environments]);
  const isBare = leftOut.length === paths.length && scratch.length === 0 && !outer;
  return { isBare, environments, leftOut, packages, interpreters: originals.flatMap(interpreterFolders), secrets };
}

/** The folders of packages that a worktree holds now, whoever installed them. */
export const installedIn = async (project: Project, folder: string): Promise<string[]> =>
  packagesAmong(folder, await ignoredPaths({ ...project, root: folder }));

const packagesAmong = (root: string, paths: string[]): string[] =>
  paths
    .filter((path) => holdsPackages(root, path) && entryAt(join(root, path))?.isDirectory())
    .map((path) => join(root, path));

const holdsPackages = (root: string, path: string): boolean => isInstalled(root, path) || VENDORED.test(path);

const isInstalled = (root: string, path: string): boolean =>
  basename(path) === 'node_modules' ? existsSync(join(root, path)) : isVirtualEnvironment(join(root, path));

/** What there is to carry. */
export async function ignoredPaths(project: Project): Promise<string[]> {
  const checkout = openCheckout(openStore(project), project.root);
  const excludes = ['.conclave', ...(project.git ? [] : LEFT_OUT)].map((name) => `--exclude=${name}`);
  // What no tree holds, such as an uncommitted env file, counts as ignored.
  const [ignored, withheld] = await Promise.all([
    listIgnored(checkout, excludes),
    withheldPaths(checkout, !project.git),
  ]);
  const listed = ignored.map((path) => path.replace(/\/$/, ''));
  const paths = new Set([...listed, ...withheld, ...USUAL.filter((path) => isInstalled(project.root, path))]);

  // Git also lists a folder that merely holds nothing but ignored things. Those things decide, not the folder's name.
  const isWhole = (path: string): boolean => holdsPackages(project.root, path);
  const parents = new Set([...paths].flatMap(ancestors));
  return [...paths]
    .filter((path) => !path.split('/').includes('.conclave') && (isWhole(path) || !parents.has(path)))
    .filter((path) => !ancestors(path).some((parent) => paths.has(parent) && isWhole(parent)));
}

/** A container's data folder, for one, often belongs to another user. */
function carryReadable(path: string, route: Route, withholds: (file: string) => boolean): boolean {
  try {
    return carry(path, route, withholds);
  } catch (error) {
    if (['EACCES', 'ENOENT', 'ENOTDIR', 'ELOOP'].includes(errorCode(error) ?? '')) return false;
    throw error;
  }
}

function carry(path: string, route: Route, withholds: (file: string) => boolean): boolean {
  const [source, target] = [join(route.from, path), join(route.to, path)];
  const real = realpathSync(source);
  if (basename(path) === 'node_modules') {
    mirrorNodeModules(
      real,
      target,
      isInside(route.from, real) ? route : { ...route, from: dirname(real), to: dirname(target) },
    );
  } else if (isVirtualEnvironment(source)) carryVirtualEnvironment(source, target, route);
  else if (VENDORED.test(path)) mirrorFolder(real, target, { ...route, link: false });
  else return carryLocal(path, route, withholds);
  return true;
}
