import { listPaths } from '../base/files.ts';
import { sumOf } from '../base/lists.ts';
import { entryAt, removeFolder } from '../workspace/disk.ts';

export type LeftoverKind = 'run' | 'backup' | 'worktrees' | 'snapshot' | 'proof' | 'ledger' | 'store' | 'cache';

/** Something that `clean` can remove. */
export interface Leftover {
  kind: LeftoverKind;
  /** What it is, for people. */
  name: string;
  paths: string[];
  /** Where removing the paths is not all there is to do. */
  remove?: () => Promise<unknown>;
}

/** Something that stays however old it is, and why. */
export interface Spared {
  name: string;
  reason: string;
}

export async function removeLeftover({ paths, remove }: Leftover): Promise<void> {
  if (remove) await remove();
  else for (const path of paths) removeFolder(path);
}

/** Links are counted, not followed. */
export function sizeOf(path: string): number {
  const entry = entryAt(path);
  if (!entry?.isDirectory()) return entry?.size ?? 0;
  return sumOf(listPaths(path), sizeOf);
}

export const changedAt = (path: string): number => entryAt(path)?.mtimeMs ?? 0;
