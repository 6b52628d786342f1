// A worktree is complete once it names the tree that it was made from. Until then it is made again.
import { join } from 'node:path';
import { writeText } from '../base/files.ts';
import { readOptional } from './disk.ts';

const recordOf = (folder: string): string => join(folder, '.git', 'CONCLAVE_TREE');

export const startingTree = (folder: string): string | undefined => readOptional(recordOf(folder)).trim() || undefined;

export const recordStartingTree = (folder: string, tree: string): void => writeText(recordOf(folder), `${tree}\n`);
