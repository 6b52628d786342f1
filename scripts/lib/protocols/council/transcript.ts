import { createHash, randomUUID } from 'node:crypto';
import { existsSync, lstatSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { badInput } from '../../base/errors.ts';
import { ensureStore, listFolder, readText, writeJson } from '../../base/files.ts';
import { parseJson, validate } from '../../base/parse.ts';
import type { Project } from '../../base/places.mjs';
import { filled } from '../../base/schemas.ts';
import { clip } from '../../base/text.ts';
import { unicodePattern } from '../../base/unicode-pattern.ts';
import { findRun } from '../../run/store/runs.ts';

const FORMAT = 1;
const safeId = unicodePattern(String.raw`^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.@+=-]*(?<!\.)$`);
const MAX_ID_BYTES = 200;

const entrySchema = z.looseObject({
  session_id: z.string(),
  round: z.number().int().min(0),
  persona_name: filled,
  persona_type: filled,
  raw_text: z.string(),
  timestamp: z.string(),
  entry_type: filled,
});

/** An entry as a caller gives it. Fields of the caller's own are kept. */
export const newEntrySchema = entrySchema.extend({
  session_id: z.string().nullish(),
  round: z.preprocess((value) => (/^\d+$/.test(String(value)) ? Number(value) : value), entrySchema.shape.round),
  persona_type: filled.default('council'),
  timestamp: z.string().nullish(),
  entry_type: filled.default('council_response'),
});

/** Each call is one file, so that concurrent calls need no lock. */
const batchSchema = z.object({ format: z.literal(FORMAT), saved: z.number(), entries: z.array(entrySchema) });

export type TranscriptEntry = z.infer<typeof entrySchema>;
type NewEntry = z.infer<typeof newEntrySchema>;

/** Adds entries to a session, and returns them as stored. A second call with the same `key` changes nothing. */
export function saveTranscript(
  project: Project,
  sessionId: string,
  entries: readonly NewEntry[],
  key: string = randomUUID(),
): TranscriptEntry[] {
  const name = createHash('sha256').update(key).digest('hex').slice(0, 24);
  const file = join(transcriptFolder(project, sessionId), `${name}.json`);
  if (existsSync(file)) return readBatch(file).entries;
  const now = new Date().toISOString();
  const stored = entries.map((entry) => ({ ...entry, session_id: sessionId, timestamp: entry.timestamp || now }));
  ensureStore(project);
  // Finer than a millisecond, and never backwards within a process, so that its calls keep their order.
  const saved = performance.timeOrigin + performance.now();
  writeJson(file, { format: FORMAT, saved, entries: stored }, { durable: true });
  return stored;
}

export const answerEntry = (round: number, name: string, text: string): NewEntry => ({
  round,
  persona_name: name,
  persona_type: 'council',
  entry_type: 'council_response',
  raw_text: text,
});

/** A session's entries in the order they were saved; none if there is no such session. */
export function readTranscript(project: Project, sessionId: string): TranscriptEntry[] {
  const folder = transcriptFolder(project, sessionId);
  return listFolder(folder)
    .filter((name) => /^[0-9a-f]+\.json$/.test(name))
    .map((name) => readBatch(join(folder, name)))
    .sort((a, b) => a.saved - b.saved)
    .flatMap((batch) => batch.entries);
}

/** The id of a session that exists. `last` is the latest run, unless a session has that name. */
export function findSession(project: Project, sessionId: string): string {
  if (existsSync(dirname(transcriptFolder(project, sessionId)))) return sessionId;
  if (sessionId === 'last') return findRun(project, sessionId).id;
  throw badInput(`There is no run or session ${sessionId} in this project.`, '`conclave status` lists the runs.');
}

function readBatch(file: string): z.infer<typeof batchSchema> {
  const cure = 'It is damaged, or a newer Conclave wrote it. Update Conclave, or move the file away to read the rest.';
  return validate(batchSchema, parseJson(readText(file, Number.POSITIVE_INFINITY), file), file, cure);
}

function transcriptFolder(project: Project, sessionId: string): string {
  if (!safeId(sessionId).test(sessionId) || Buffer.byteLength(sessionId) > MAX_ID_BYTES) {
    throw badInput(
      `${JSON.stringify(clip(sessionId, 80))} cannot be a session id.`,
      `Use letters, digits, dots, hyphens and underscores, starting with a letter or digit: ${MAX_ID_BYTES} bytes at most.`,
    );
  }
  const runs = join(project.store, 'runs');
  const folder = join(runs, sessionId, 'transcript');
  // A repository can commit a link in any of these places.
  const link = [runs, join(runs, sessionId), folder].find((path) =>
    lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink(),
  );
  if (link) throw badInput(`${link} is a link, so the transcript would leave its folder.`, 'Remove the link.');
  return folder;
}
