import { existsSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isInside, listPaths } from '../../base/files.ts';
import { entryAt } from '../../workspace/disk.ts';
import { followLinks } from '../../workspace/follow-links.ts';
import { mirrorFolder, type Route } from './mirror.ts';
import { folderPattern, movePathsIn, mover } from './paths.ts';

export const PROGRAMS = process.platform === 'win32' ? 'Scripts' : 'bin';
/** Where a worktree keeps its copy of an environment from outside the project. */
export const OUTER_ENVIRONMENT = '.venv-active';
const POINTER = /\.pth$|\.egg-link$|^_+editable.*\.py$/;

export const isVirtualEnvironment = (folder: string): boolean => existsSync(join(folder, 'pyvenv.cfg'));

/** A copy whose scripts and editable installs lead to the worktree, so that even `pip install -e` stays there. */
export function carryVirtualEnvironment(source: string, target: string, route: Route): void {
  const real = realpathSync(source);
  mirrorFolder(real, target, { from: real, to: target, link: false });
  const move = mover([source, target], [real, target], [route.from, route.to]);
  const files = [join(target, 'pyvenv.cfg'), ...listPaths(join(target, PROGRAMS)), ...pointers(target)];
  for (const file of files.filter((path) => entryAt(path)?.isFile())) movePathsIn(file, move);
  // A compiled finder would still hold the old paths.
  for (const folder of sitePackages(target)) rmSync(join(folder, '__pycache__'), { recursive: true, force: true });
}

/** The active environment, if it lies outside the project and yet runs the project's code, as Poetry's do. */
export function outerEnvironment(root: string): string | undefined {
  const active = process.env.VIRTUAL_ENV;
  if (!active || isInside(root, active) || !isVirtualEnvironment(active)) return undefined;
  return pointers(active).some((file) => folderPattern([root]).test(readFileSync(file, 'utf8'))) ? active : undefined;
}

/** The folders of the Python that an environment was made from. */
export function interpreterFolders(environment: string): string[] {
  const home = /^home\s*=\s*(.+)/m.exec(readFileSync(join(environment, 'pyvenv.cfg'), 'utf8'))?.[1];
  return [dirname(followLinks(join(environment, PROGRAMS, 'python')).path), ...(home ? [home.trim()] : [])];
}

const sitePackages = (environment: string): string[] =>
  [join(environment, 'Lib'), ...listPaths(join(environment, 'lib'))].map((folder) => join(folder, 'site-packages'));

const pointers = (environment: string): string[] =>
  sitePackages(environment).flatMap((folder) => listPaths(folder).filter((path) => POINTER.test(basename(path))));
