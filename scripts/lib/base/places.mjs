// Where things are kept. Plain JavaScript with no dependencies, because the launcher and the hooks use it too.
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { fs } from './builtins.mjs';

/**
 * @typedef {object} Project
 * @property {string} root The top of the working tree; outside git, the folder that the command runs in.
 * @property {boolean} git Whether `root` is a git working tree.
 * @property {string} store The `.conclave` folder, which linked worktrees share with their main checkout.
 * @property {string} state This project's part of the user's state folder, which no repository can supply.
 */

/** The folder that holds Conclave's own scripts, skills and registry. */
export const installRoot = resolve(fileURLToPath(new URL('../../..', import.meta.url)));
export const launcherPath = join(installRoot, 'scripts', 'conclave.mjs');

export const configFolder = () => userFolder('XDG_CONFIG_HOME', '.config');
export const stateFolder = () => userFolder('XDG_STATE_HOME', '.local/state');
export const cacheFolder = () => userFolder('XDG_CACHE_HOME', '.cache');

/**
 * Finds the project around a folder without starting git.
 * @param {string} [folder]
 * @returns {Project}
 */
export function findProject(folder = process.cwd()) {
  const start = fs.realpathSync(folder);
  const top = workingTreeAround(start);
  const root = top ?? start;
  const main = top ? mainCheckout(top) : root;
  return {
    root,
    git: top !== undefined,
    store: join(main, '.conclave'),
    state: join(stateFolder(), 'projects', folderKey(main)),
  };
}

/**
 * A readable file name that stands for a folder's whole path.
 * @param {string} folder
 */
export function folderKey(folder) {
  // FNV-1a, since loading node:crypto would cost a hook a tenth of its time.
  let hash = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(folder)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  const name = basename(folder).replace(/[^\w-]+/g, '-');
  return `${name.slice(0, 40)}-${hash.toString(36)}`;
}

/** @param {string} variable @param {string} fallback */
function userFolder(variable, fallback) {
  const chosen = process.env[variable];
  return join(chosen && isAbsolute(chosen) ? chosen : join(homedir(), fallback), 'conclave');
}

/** @param {string} folder @returns {string | undefined} */
function workingTreeAround(folder) {
  const entry = fs.statSync(join(folder, '.git'), { throwIfNoEntry: false });
  if (entry?.isFile() || (entry && fs.existsSync(join(folder, '.git', 'HEAD')))) return folder;
  return dirname(folder) === folder ? undefined : workingTreeAround(dirname(folder));
}

/** @param {string} top */
function mainCheckout(top) {
  try {
    const gitFolder = resolve(top, fs.readFileSync(join(top, '.git'), 'utf8').replace('gitdir:', '').trim());
    const common = resolve(gitFolder, fs.readFileSync(join(gitFolder, 'commondir'), 'utf8').trim());
    return basename(common) === '.git' ? fs.realpathSync(dirname(common)) : top;
  } catch {
    // An ordinary checkout has no .git file, and a submodule has no commondir.
    return top;
  }
}
