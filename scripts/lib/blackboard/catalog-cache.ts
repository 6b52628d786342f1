import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { requireBuiltin } from '../base/builtins.mjs';
import { writeText } from '../base/files.ts';
import { cacheFolder, folderKey, type Project } from '../base/places.mjs';
import { noteProject } from './projects.ts';
import { EMPTY_MATRIX, type Matrix } from './search/matrix.ts';

/** Raise this when cards, terms or observations are made differently. */
const CATALOG_VERSION = 4;

/** Row `n` of each column is one experience. Cards stay JSON until they are asked for, since a search needs few. */
export interface Columns {
  files: string[];
  stamps: ArrayLike<number>;
  cards: string[];
  matrix: Matrix;
}

export function readCache(project: Project): Columns {
  try {
    const bytes = readFileSync(cachePath(project));
    const { files, cards, ...rest } = v8().deserialize(bytes);
    return { ...rest, files: files.split('\n', rest.stamps.length), cards: cards.split('\n', rest.stamps.length) };
  } catch {
    return { files: [], stamps: [], cards: [], matrix: EMPTY_MATRIX };
  }
}

export function writeCache(project: Project, { files, stamps, cards, matrix }: Columns): void {
  try {
    const stored = { files: files.join('\n'), stamps: Float64Array.from(stamps), cards: cards.join('\n'), matrix };
    writeText(cachePath(project), v8().serialize(stored));
    noteProject(project);
  } catch {
    // A full or read-only cache costs speed alone.
  }
}

/** The cache holds the words of every experience that it has seen. */
export const dropCache = (project: Project): void => rmSync(cachePath(project), { force: true });

/** Loaded late, since a project with no cache has no use for it. */
const v8 = (): typeof import('node:v8') => requireBuiltin('node:v8');

const cachePath = (project: Project): string =>
  join(cacheFolder(), 'blackboard', `${folderKey(project.store)}.v${CATALOG_VERSION}`);
