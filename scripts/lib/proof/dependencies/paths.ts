import { readFileSync, statSync, writeFileSync } from 'node:fs';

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
