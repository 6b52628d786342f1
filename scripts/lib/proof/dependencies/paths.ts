// Whatever led into the user's checkout must lead into the worktree, in a file as in a command.
import { existsSync, readFileSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { posix, relative, resolve } from 'node:path';
import { distinct } from '../../base/lists.ts';
import { shellWord } from '../../base/text.ts';

/** Rewrites the paths in a text that lead into one folder, so that they lead into another. */
type Mover = (text: string) => string;

const MAX_REWRITTEN_BYTES = 2 ** 20;

/** In one pass, with the first pair that fits, so that no path moves twice. */
export function mover(...pairs: [from: string, to: string][]): Mover {
  const pattern = folderPattern(pairs.map(([from]) => from));
  return (text) => text.replace(pattern, (found) => pairs.find(([from]) => from === found)?.[1] ?? found);
}

/** Finds these folders as whole paths or the start of one: `/app` in `/app/src`, but not in `/app2` or `/srv/app`. */
export const folderPattern = (folders: string[]): RegExp =>
  new RegExp(`(?<![\\w.~-])(?:${folders.map((folder) => folder.replace(/\W/g, '\\$&')).join('|')})(?![\\w.-])`, 'g');

/** Leaves binary files alone. The file must be a copy, not a hard link. */
export function movePathsIn(file: string, move: Mover): void {
  if (statSync(file).size > MAX_REWRITTEN_BYTES) return;
  const text = readFileSync(file, 'utf8');
  const moved = text.includes('\0') ? text : move(text);
  if (moved !== text) writeFileSync(file, moved);
}

/** The command with its absolute paths into the user's checkout leading to `target` instead. */
export const redirect = (command: string, root: string, target: string): string =>
  command.replace(folderPattern(rootNames(root)), (_, at: number) => {
    const isQuoted = /["']/.test(command.slice(0, at).replace(/"[^"]*"|'[^']*'/g, ''));
    if (isQuoted) return target;
    return process.platform === 'win32' ? `"${target}"` : shellWord(target);
  });

/** The command as it names files from its own folder. */
export const withRelativePaths = (command: string, root: string, folder: string): string =>
  redirect(command, root, posix.relative(`/${folder}`, '/') || '.');

/** The root's real path, the one by which the user's shell came there, and each with its spaces escaped. */
export function rootNames(root: string): string[] {
  const shellFolder = process.env.PWD;
  const alias =
    shellFolder && existsSync(shellFolder) && resolve(shellFolder, relative(realpathSync(shellFolder), root));
  const names = alias && existsSync(alias) && realpathSync(alias) === root ? [root, alias] : [root];
  return distinct(names.flatMap((name) => [name, name.replaceAll(' ', '\\ ')]));
}
