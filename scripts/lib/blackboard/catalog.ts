// A cache of the experience files, brought up to date on every use. It needs no lock: whichever writer's copy wins,
// the next reader mends it from the files.
import { lstatSync } from 'node:fs';
import { join, sep } from 'node:path';
import { distinct } from '../base/lists.ts';
import { once } from '../base/once.ts';
import type { Project } from '../base/places.mjs';
import { type Columns, readCache, writeCache } from './catalog-cache.ts';
import { draftSchema, type Experience, firstDate, tagOf } from './experience.ts';
import { experienceFiles, experienceFolder, readStored, reportDamage } from './files.ts';
import { observationsOf, patternId } from './observations.ts';
import { type Matrix, reviseMatrix } from './search/matrix.ts';
import { termsOfExperience } from './search/terms.ts';

/** Reading a few files again costs less than writing a large cache, so it may lag by this share of its cards. */
const TOLERATED_LAG = 1 / 500;

/** What is known of an experience without opening its file. */
export interface Card {
  file: string;
  id: string;
  at: string;
  type: string;
  tags: string[];
  /** The ids of the patterns that it supports. */
  observations: string[];
}

interface Stamped {
  file: string;
  stamp: number;
}

interface Catalog {
  size: number;
  cardAt(row: number): Card;
  matrix(): Matrix;
}

/** Looking for edits means asking after every file, which is most of the cost. New and deleted ones show at once. */
export type Changes = 'all' | 'new and deleted';

export function openCatalog(project: Project, notice: Changes = 'all'): Catalog {
  const cached = readCache(project);
  const { kept, unread } = compareFiles(project, cached, notice);
  const added = unread.flatMap((entry) => {
    const experience = readExperience(project, entry.file);
    return experience ? { ...entry, card: cardText(experience), terms: termsOfExperience(experience) } : [];
  });
  /** The kept rows of a cached column, and then a value for each added experience. */
  const column = <Value>(old: ArrayLike<Value>, valueFor: (entry: (typeof added)[number]) => Value): Value[] =>
    kept.map((row) => old[row] as Value).concat(added.map(valueFor));

  const changes = added.length + cached.files.length - kept.length;
  const files = column(cached.files, ({ file }) => file);
  const cards = column(cached.cards, ({ card }) => card);
  const matrix = once<void, Matrix>(() => {
    const rows = added.map(({ terms }) => terms);
    return changes === 0 ? cached.matrix : reviseMatrix(cached.matrix, kept, rows);
  });
  if (changes > kept.length * TOLERATED_LAG) {
    writeCache(project, { files, cards, stamps: column(cached.stamps, ({ stamp }) => stamp), matrix: matrix() });
  }
  return { size: files.length, matrix, cardAt: (row) => cardOf(files[row] as string, cards[row] as string) };
}

export function allCards(project: Project, notice?: Changes): Card[] {
  const { size, cardAt } = openCatalog(project, notice);
  return Array.from({ length: size }, (_, row) => cardAt(row));
}

/** Each id's card. Two branches can give one id two files; the later one stands. */
export function cardsById(cards: Card[]): Map<string, Card> {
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

function cardText(experience: Experience): string {
  const { id, recorded_at, task_type, tags } = experience;
  return JSON.stringify([id, recorded_at, tagOf(task_type), tags, distinct(observationsOf(experience).map(patternId))]);
}

function cardOf(file: string, text: string): Card {
  const fields = JSON.parse(text);
  return { file, id: fields[0], at: fields[1], type: fields[2], tags: fields[3], observations: fields[4] };
}

/** The cached rows whose files are as they were, and the files that must be read. */
function compareFiles(project: Project, cached: Columns, notice: Changes): { kept: number[]; unread: Stamped[] } {
  const folder = experienceFolder(project);
  const rows = new Map(cached.files.map((file, row) => [file, row]));
  const kept: number[] = [];
  const unread: Stamped[] = [];
  for (const file of experienceFiles(project)) {
    const row = rows.get(file) ?? -1;
    const stamp = row >= 0 && notice !== 'all' ? cached.stamps[row] : stampOf(folder, file);
    if (stamp === undefined) continue;
    if (stamp === cached.stamps[row]) kept.push(row);
    else unread.push({ file, stamp });
  }
  return { kept: Array.from(Uint32Array.from(kept).sort()), unread };
}

/** The change time moves even when a tool puts the modification time back; size and inode help a coarse clock. */
function stampOf(folder: string, file: string): number | undefined {
  const entry = lstatSync(folder + sep + file, { throwIfNoEntry: false });
  return entry && entry.ctimeMs + entry.size + (entry.ino % 1e6);
}
