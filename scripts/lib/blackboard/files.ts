// The blackboard's files, and the two safe ways to touch them: checked reads, and changes under a lock.

import { createHash } from 'node:crypto';
import { lstatSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import type * as z from 'zod';
import { ConclaveError, errorMessage } from '../base/errors.ts';
import { ensureStore, listFolder, readText, writeJson } from '../base/files.ts';
import { parseJson, validate } from '../base/parse.ts';
import type { Project } from '../base/places.mjs';
import { tell } from '../base/terminal.ts';
import { exclusively } from '../process/lock.ts';

export const FORMAT_VERSION = 1;
export const MAX_FILE_BYTES = 8 * 2 ** 20;

const boardFolder = (project: Project): string => join(project.store, 'blackboard');
export const experienceFolder = (project: Project): string => join(boardFolder(project), 'experiences');

export const experienceFiles = (project: Project): string[] =>
  listFolder(experienceFolder(project)).filter((file) => /^(?!\.).+\.json$/i.test(file));

type Reading<Value> = { value: Value } | { damage: string };

export function readStored<Value>(path: string, schema: z.ZodType<Value>): Reading<Value> {
  try {
    // A repository could supply a link to a file of the user's.
    if (!lstatSync(path).isFile()) return { damage: `${path} is not a plain file.` };
    const document = parseJson(readText(path, MAX_FILE_BYTES), path) as { format_version?: unknown } | null;
    if (Number(document?.format_version) > FORMAT_VERSION) return { damage: `${path} needs a newer Conclave.` };
    return { value: validate(schema, document, path) };
  } catch (error) {
    return { damage: error instanceof ConclaveError ? error.problem : `${path}: ${errorMessage(error)}` };
  }
}

const reported = new Set<string>();

export function reportDamage(damage: string): void {
  if (!reported.has(damage)) tell(`conclave: ${damage}\nThe file is kept and passed over. Mend or remove it.`);
  reported.add(damage);
}

/**
 * One JSON file that many processes share. Its schema must accept `{}`, which stands for an absent file. A change waits
 * for the disk only if the file `holdsUsersWork`: what runs write there, later runs write again.
 */
export function sharedFile<Value extends object>(
  name: string,
  schema: z.ZodType<Value>,
  holdsUsersWork: (value: Value) => boolean,
) {
  const load = (path: string): Reading<Value> =>
    lstatSync(path, { throwIfNoEntry: false }) ? readStored(path, schema) : { value: schema.parse({}) };

  return {
    read(project: Project): Value {
      const reading = load(join(boardFolder(project), name));
      if ('value' in reading) return reading.value;
      reportDamage(reading.damage);
      return schema.parse({});
    },

    change: (project: Project, edit: (value: Value) => Value): Promise<Value> =>
      withLock(project, () => {
        const path = join(boardFolder(project), name);
        const reading = load(path);
        const edited = edit('value' in reading ? reading.value : schema.parse({}));
        if ('damage' in reading) setAside(path, reading.damage);
        writeJson(path, { format_version: FORMAT_VERSION, ...edited }, { durable: holdsUsersWork(edited) });
        return edited;
      }),
  };
}

export function withLock<Result>(project: Project, work: () => Result): Promise<Result> {
  ensureStore(project);
  return exclusively(join(project.state, 'blackboard.lock'), work);
}

function setAside(path: string, damage: string): void {
  const kept = `${path}.damaged-${Date.now()}`;
  renameSync(path, kept);
  tell(`conclave: ${damage}\nIt is kept as ${kept}, and a new one is begun.`);
}

/** Twelve hex digits that stand for any text, and are safe in a file name or a log. */
export const digest = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 12);
