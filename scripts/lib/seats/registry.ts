import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as z from 'zod';
import { badInput, ConclaveError } from '../base/errors.ts';
import { listFolder, readText } from '../base/files.ts';
import { distinct } from '../base/lists.ts';
import { parseJson, settingsIn, validate } from '../base/parse.ts';
import { configFolder, installRoot } from '../base/places.mjs';
import { type CliRecord, cliSchema, endpointSchema, type SeatRecord } from './record.ts';
import type { Absence } from './seat.ts';

const MAX_RECORD_BYTES = 2 ** 20;
const registryFolder = join(installRoot, 'registry', 'clis');
const ownProgramSchema = cliSchema.strip();
const objectSchema = z.record(z.string(), z.unknown());

/** The CLIs that every test run drives. They are seated first, and suggested to a user who has none. */
export const MAIN_CLIS = ['claude', 'codex', 'copilot', 'gemini', 'opencode', 'qwen'];

export const ownSeatsFolder = (): string => join(configFolder(), 'seats');

interface Catalog {
  /** The user's seats, then the registry's. */
  records: SeatRecord[];
  /** The keys that the user defined. */
  own: string[];
  /** Files of the user's that cannot be read. One such file does not keep the other seats from sitting. */
  broken: Absence[];
}

type OwnSeats = Omit<Catalog, 'own'>;

/** Every known seat. With `only`, the rest of the registry is not read. */
export function loadCatalog(only?: string[]): Catalog {
  const { records, broken } = ownSeats();
  const own = [...records.map(({ key }) => key), ...broken.map(({ cli }) => cli)];
  const keys = registryKeys().filter((key) => !own.includes(key) && (only?.includes(key) ?? true));
  return { records: [...records, ...keys.map(readRecipe)], own, broken };
}

export const registryKeys = (): string[] => jsonFiles(registryFolder).map((name) => basename(name, '.json'));

function readRecipe(key: string): CliRecord {
  const path = join(registryFolder, `${key}.json`);
  return { ...validate(cliSchema, readFields(path), path), recipe: key };
}

let lastRead: { stamp: string; seats: OwnSeats } | undefined;

/** Every call of a seat looks its record up, so unchanged files are not parsed again. */
function ownSeats(): OwnSeats {
  const folder = ownSeatsFolder();
  const paths = jsonFiles(folder).map((name) => join(folder, name));
  const entries = paths.map((path) => statSync(path, { throwIfNoEntry: false }));
  const stamp = JSON.stringify([paths, entries.map((entry) => [entry?.size, entry?.ctimeMs])]);
  if (lastRead?.stamp !== stamp) lastRead = { stamp, seats: readOwnSeats(paths) };
  return lastRead.seats;
}

function readOwnSeats(paths: string[]): OwnSeats {
  const records: SeatRecord[] = [];
  const broken: Absence[] = [];
  for (const path of paths) {
    const fileKey = basename(path).slice(0, -'.json'.length).toLowerCase();
    try {
      const record = readOwnSeat(path, fileKey);
      if (records.some(({ key }) => key === record.key)) {
        throw badInput(`${path} repeats the key ${record.key}.`, 'Give each seat a key of its own.');
      }
      records.push(record);
    } catch (error) {
      if (!(error instanceof ConclaveError)) throw error;
      broken.push({ cli: fileKey, kind: 'error', reason: error.problem, cure: error.cure });
    }
  }
  return { records, broken };
}

function readOwnSeat(path: string, fileKey: string): SeatRecord {
  const fields: Record<string, unknown> = { key: fileKey, ...readFields(path) };
  if ('base_url' in fields) return validate(endpointSchema, fields, path);
  const key = String(fields.key).trim().toLowerCase();
  const adjustsRecipe = !('binary' in fields) && registryKeys().includes(key);
  if (!('extends' in fields) && !adjustsRecipe) return validate(ownProgramSchema, fields, path);

  const recipe = String(fields.extends ?? key)
    .trim()
    .toLowerCase();
  if (!registryKeys().includes(recipe)) {
    throw badInput(`${path} extends ${recipe}, which is no known CLI.`, `Name one of ${registryKeys().join(', ')}.`);
  }
  return extend(readRecipe(recipe), fields, path);
}

/** `env` and `keys` add to the recipe's, so that a seat cannot lose a safeguard by setting a variable. */
function extend({ recipe: recipeKey, ...recipe }: CliRecord, fields: Record<string, unknown>, path: string): CliRecord {
  const { extends: _, ...changes } = fields;
  const seat = validate(cliSchema, { ...recipe, ...changes }, path);
  if (seat.effort && seat.effort_args.length === 0) {
    throw badInput(`${path} sets an effort, but ${recipe.key} has no flag for it.`, 'Remove it, or add `effort_args`.');
  }
  const variant = [seat.model, seat.effort].filter(Boolean).join(', ') || seat.key;
  const named = 'display_name' in fields || seat.key === recipe.key;
  return {
    ...seat,
    display_name: named ? seat.display_name : `${recipe.display_name} (${variant})`,
    env: { ...recipe.env, ...seat.env },
    keys: [...recipe.keys, ...seat.keys],
    own_folders: distinct([...recipe.own_folders, ...seat.own_folders]),
    recipe: recipeKey,
  };
}

function readFields(path: string): Record<string, unknown> {
  const document = parseJson(readText(path, MAX_RECORD_BYTES), path);
  return settingsIn(validate(objectSchema, document, path, 'Write one JSON object.'), path);
}

const jsonFiles = (folder: string): string[] => listFolder(folder).filter((name) => /^[^.].*\.json$/i.test(name));
