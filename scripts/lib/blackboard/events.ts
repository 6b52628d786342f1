import { closeSync, constants, fstatSync, ftruncateSync, openSync, readSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ensureStore } from '../base/files.ts';
import type { Project } from '../base/places.mjs';
import { tell } from '../base/terminal.ts';
import { plural } from '../base/text.ts';
import { admit, type EventFields, type EventType, type LoggedEvent } from './event-types.ts';
import { digest } from './files.ts';

const NEWLINE = 10;
const LINE_START = '{"v":1,"at":"';
const FOLLOW_EVERY_MS = 200;
/** A repeated action follows its first try closely, so a key is looked for in the last 50,000 or so events only. */
const KEY_WINDOW_BYTES = 8 * 2 ** 20;
// A repository could supply the log as a link to some other file.
const APPEND = constants.O_RDWR | constants.O_APPEND | constants.O_CREAT | (constants.O_NOFOLLOW ?? 0);

interface EventFilter<Type extends EventType> {
  since?: Date | string | number;
  types?: readonly Type[];
}

/** Appends one line to the project's log. A second call with the same type and key adds nothing. */
export function recordEvent<Type extends EventType>(
  project: Project,
  type: Type,
  fields: EventFields<Type>,
  key?: string,
): void {
  ensureStore(project);
  const mark = key === undefined ? undefined : digest(`${type} ${key}`);
  const line = JSON.stringify({ v: 1, at: new Date().toISOString(), type, ...admit(type, fields), key: mark });
  const log = openSync(logPath(project), APPEND);
  try {
    const tail = readFrom(log, fstatSync(log).size - (mark ? KEY_WINDOW_BYTES : 1));
    if (mark && tail.includes(`${mark}"}`)) return;
    const torn = tail.length > 0 && tail.at(-1) !== NEWLINE;
    append(log, `${torn ? '\n' : ''}${line}\n`);
  } finally {
    closeSync(log);
  }
}

/** One write in append mode, so that the lines of concurrent writers never mix. A full disk's stump is cut off again. */
function append(log: number, text: string): void {
  const { size } = fstatSync(log);
  try {
    writeFileSync(log, text);
  } catch (error) {
    if (!readFrom(log, size + 1).includes(NEWLINE)) ftruncateSync(log, size);
    throw error;
  }
}

/** The events so far, oldest first. */
export const readEvents = <Type extends EventType = EventType>(
  project: Project,
  filter: EventFilter<Type> = {},
): LoggedEvent<Type>[] => [...scanEvents(project, filter)];

/** The same, one at a time. Counting a long log this way spares the collector a third of the work. */
export const scanEvents = <Type extends EventType = EventType>(
  project: Project,
  filter: EventFilter<Type> = {},
): Iterable<LoggedEvent<Type>> => eventsIn(project, wholeLines(logPath(project), 0).text, filter);

/** The events so far, and then each new one, for ever. */
export async function* followEvents<Type extends EventType>(
  project: Project,
  filter: EventFilter<Type>,
): AsyncGenerator<LoggedEvent<Type>> {
  for (let offset = 0; ; await sleep(FOLLOW_EVERY_MS)) {
    const { text, end } = wholeLines(logPath(project), offset);
    yield* eventsIn(project, text, filter);
    offset = end;
  }
}

const logPath = (project: Project): string => join(project.store, 'events.log');

function* eventsIn<Type extends EventType>(
  project: Project,
  text: string,
  { since = 0, types }: EventFilter<Type>,
): Generator<LoggedEvent<Type>> {
  const earliest = new Date(since).toISOString();
  let damaged = 0;
  for (let start = 0; start < text.length; ) {
    const line = text.slice(start, text.indexOf('\n', start));
    start += line.length + 1;
    if (!line.trim() || isPlainlyOlder(line, earliest)) continue;
    const event = parseEvent<Type>(line);
    if (!event) damaged++;
    else if (event.at >= earliest && (!types || types.includes(event.type))) yield event;
  }
  if (damaged > 0) tell(`conclave: passed over ${plural(damaged, 'damaged line')} in ${logPath(project)}.`);
}

/** Leaves a last line that is still being written for the next look. */
function wholeLines(path: string, offset: number): { text: string; end: number } {
  const entry = statSync(path, { throwIfNoEntry: false });
  if (!entry?.isFile()) return { text: '', end: 0 };
  const start = entry.size < offset ? 0 : offset;
  const log = openSync(path, 'r');
  try {
    const bytes = readFrom(log, start);
    const length = bytes.lastIndexOf(NEWLINE) + 1;
    return { text: bytes.toString('utf8', 0, length), end: start + length };
  } finally {
    closeSync(log);
  }
}

function readFrom(log: number, position: number): Buffer {
  const start = Math.max(0, position);
  const bytes = Buffer.allocUnsafe(Math.max(0, fstatSync(log).size - start));
  return bytes.subarray(0, readSync(log, bytes, 0, bytes.length, start));
}

/** Parsing is most of the cost of a long log, and the lines that we write begin with their time. */
const isPlainlyOlder = (line: string, earliest: string): boolean =>
  line.startsWith(LINE_START) && line.slice(LINE_START.length, LINE_START.length + earliest.length) < earliest;

function parseEvent<Type extends EventType>(line: string): LoggedEvent<Type> | undefined {
  try {
    const event = JSON.parse(line.trim());
    return typeof event.at === 'string' && typeof event.type === 'string' ? event : undefined;
  } catch {
    return undefined;
  }
}
