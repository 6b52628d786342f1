import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { writeText } from '../base/files.ts';
import { cacheFolder, folderKey, type Project } from '../base/places.mjs';
import { noteProject } from './projects.ts';
import { EMPTY_MATRIX, type Matrix } from './search/matrix.ts';

/** Raise this when cards, terms or signs are made differently. */
const CATALOG_VERSION = 3;

/** Row `n` of each column is one experience. Cards stay JSON until they are asked for, since a search needs few. */
export interface Columns {
  files: string[];
  stamps: ArrayLike<number>;
  cards: string[];
  matrix: Matrix;
}

export function readCache(project: Project): Columns {
  try {
    const { files, cards, ...rest } = deserialize(readFileSync(cachePath(project)));
    return { ...rest, files: files.split('\n', rest.stamps.length), cards: cards.split('\n', rest.stamps.length) };
  } catch {
    return { files: [], stamps: [], cards: [], matrix: EMPTY_MATRIX };
  }
}

export function writeCache(project: Project, { files, stamps, cards, matrix }: Columns): void {
  try {
    const stored = { files: files.join('\n'), stamps: Float64Array.from(stamps), cards: cards.join('\n'), matrix };
    writeText(cachePath(project), serialize(stored));
    noteProject(project);
  } catch {
    // A full or read-only cache costs speed alone.
  }
}

/** The cache holds the words of every experience that it has seen. */
export const dropCache = (project: Project): void => rmSync(cachePath(project), { force: true });

const cachePath = (project: Project): string =>
  join(cacheFolder(), 'blackboard', `${folderKey(project.store)}.v${CATALOG_VERSION}`);
