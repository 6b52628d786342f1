// Plain JavaScript with no dependencies, because the hooks use it too.
import { fs } from './builtins.mjs';

/**
 * A file's text; empty if there is no such file, even if another process removes it just now.
 * @param {string} path
 */
export function readOptional(path) {
  try {
    return fs.statSync(path, { throwIfNoEntry: false })?.isFile() ? fs.readFileSync(path, 'utf8') : '';
  } catch (error) {
    const { code } = /** @type {NodeJS.ErrnoException} */ (error);
    if (code === 'ENOENT' || code === 'ENOTDIR') return '';
    throw error;
  }
}
