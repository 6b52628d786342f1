import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { fs } from '../../../scripts/lib/base/builtins.mjs';

/**
 * The names that lead from a folder down to a path, with every link followed. Undefined if it ends up elsewhere.
 * @param {string} folder
 * @param {string} path Absolute, or relative to `cwd`.
 * @param {string} cwd
 */
export function namesBelow(folder, path, cwd) {
  // After a link, `..` means one thing to the system and another to a program that tidies paths first.
  const [top, real, tidied] = [folder, isAbsolute(path) ? path : cwd + sep + path, resolve(cwd, path)].map(realPath);
  if (!top || !real || real !== tidied || path.startsWith('~')) return undefined;
  const way = relative(top, real);
  const names = way.split(sep).filter(Boolean);
  return isAbsolute(way) || names[0] === '..' ? undefined : names;
}

/**
 * Also for a file that does not exist yet, but not for a link that leads nowhere.
 * @param {string} path
 * @returns {string | undefined}
 */
function realPath(path) {
  try {
    return fs.realpathSync.native(path);
  } catch {
    const parent = dirname(path) === path || isLink(path) ? undefined : realPath(dirname(path));
    return parent && basename(path) !== '..' ? join(parent, basename(path)) : undefined;
  }
}

/** @param {string} path */
function isLink(path) {
  try {
    return fs.lstatSync(path).isSymbolicLink();
  } catch {
    return false;
  }
}
