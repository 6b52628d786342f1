// A cache of the experience files, brought up to date on every use. It needs no lock: whichever writer's copy wins,
// the next reader mends it from the files.
import { lstatSync, readFileSync, rmSync } from 'node:fs';
import { join, sep } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { listFolder, writeText } from '../base/files.ts';
import { cacheFolder, folderKey, type Project } from '../base/places.mjs';
import { draftSchema, type Experience, firstDate, tagOf } from './experience.ts';
import { noteProject } from './projects.ts';
import { EMPTY_MATRIX, type Matrix, reviseMatrix } from './search/matrix.ts';
import { termsOfExperience } from './search/terms.ts';
import { experienceFolder, readStored, reportDamage } from './shelf.ts';
import { patternId, signsOf } from './signs.ts';

/** Raise this when cards, terms or signs are made differently. */
const CATALOG_VERSION = 2;
/** Reading a few files again costs less than writing a large cache, so it may lag by this share of its cards. */
const TOLERATED_LAG = 1 / 500;

/** What is known of an experience without opening its file. */
export interface Card {
  file: string;
  stamp: number;
  id: string;
  at: string;
  type: string;
  tags: string[];
  /** The ids of the patterns that it supports. */
  signs: string[];
}

/** Card `n` belongs to row `n` of the matrix. */
export interface Catalog {
  cards: Card[];
  matrix: Matrix;
}

export function openCatalog(project: Project): Catalog {
  const unread = stampFiles(experienceFolder(project));
  const cached = readCache(project);
  const kept = cached.cards.flatMap(({ file, stamp }, row) =>
    unread.get(file) === stamp && unread.delete(file) ? row : [],
  );
  const added = [...unread].flatMap(([file, stamp]) => {
    const experience = readExperience(project, file);
    return experience ? { card: cardOf(experience, file, stamp), terms: termsOfExperience(experience) } : [];
  });
  const changes = added.length + cached.cards.length - kept.length;
  if (changes === 0) return cached;

  const catalog = {
    cards: [...kept.map((row) => cached.cards[row] as Card), ...added.map(({ card }) => card)],
    matrix: reviseMatrix(
      cached.matrix,
      kept,
      added.map(({ terms }) => terms),
    ),
  };
  if (changes > kept.length * TOLERATED_LAG) writeCache(project, catalog);
  return catalog;
}

/** The cache holds the words of every experience that it has seen. */
export const dropCatalog = (project: Project): void => rmSync(cachePath(project), { force: true });

/** Each id's card. Two branches can give one id two files; the later one stands. */
export function cardsById({ cards }: Catalog): Map<string, Card> {
  const byId = new Map<string, Card>();
  for (const card of cards) if ((byId.get(card.id)?.at ?? '') <= card.at) byId.set(card.id, card);
  return byId;
}

export const oldestFirst = (one: Card, other: Card): number => Number(one.at > other.at) - Number(one.at < other.at);

/** Names a damaged file, and gives nothing for it. A file that a person wrote may leave its id and date to its name. */
export function readExperience(project: Project, file: string): Experience | undefined {
  const path = join(experienceFolder(project), file);
  const reading = readStored(path, draftSchema);
  if ('damage' in reading) {
    if (lstatSync(path, { throwIfNoEntry: false })) reportDamage(reading.damage);
    return undefined;
  }
  const day = firstDate(file.slice(0, 10)) ?? '1970-01-01';
  const { id = file.slice(0, -'.json'.length), recorded_at = `${day}T00:00:00.000Z` } = reading.value;
  return { ...reading.value, id, recorded_at };
}

function cardOf(experience: Experience, file: string, stamp: number): Card {
  const { id, recorded_at: at, task_type, tags } = experience;
  const signs = signsOf(experience).map(patternId);
  return { file, stamp, id, at, type: tagOf(task_type), tags, signs: [...new Set(signs)] };
}

/** The change time moves even when a tool puts the modification time back; size and inode help a coarse clock. */
function stampFiles(folder: string): Map<string, number> {
  const stamps = new Map<string, number>();
  for (const file of listFolder(folder)) {
    const entry = /^[^.].*\.json$/i.test(file) && lstatSync(folder + sep + file, { throwIfNoEntry: false });
    if (entry) stamps.set(file, entry.ctimeMs + entry.size + (entry.ino % 1e6));
  }
  return stamps;
}

const cachePath = (project: Project): string =>
  join(cacheFolder(), 'blackboard', `${folderKey(project.store)}.v${CATALOG_VERSION}`);

function readCache(project: Project): Catalog {
  try {
    const { cards, matrix } = deserialize(readFileSync(cachePath(project)));
    return { cards: JSON.parse(cards), matrix };
  } catch {
    return { cards: [], matrix: EMPTY_MATRIX };
  }
}

function writeCache(project: Project, { cards, matrix }: Catalog): void {
  try {
    // V8 reads many small values sooner as JSON than in its own format.
    writeText(cachePath(project), serialize({ cards: JSON.stringify(cards), matrix }));
    noteProject(project);
  } catch {
    // A full or read-only cache costs speed alone.
  }
}
