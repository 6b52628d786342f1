import { closeSync, fsyncSync, ftruncateSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { noResult } from '../../base/errors.ts';
import type { Usage } from '../../seats/seat.ts';
import type { AgentFailure } from '../agent.ts';
import type { Caps } from '../usage.ts';

export const JOURNAL_FORMAT = 1;

export interface Host {
  name: string;
  vendor: string | null;
  session: string | null;
  /** Whether it can start isolated subagents. */
  subagents: boolean;
}

export interface Start extends Caps {
  type: 'start';
  format: number;
  protocol: string;
  version: number;
  /** The command whose worker holds this protocol. */
  command: string;
  subject: string;
  root: string;
  at: string;
  host: Host | null;
  /** Set if no host said that it was there, and the steps are printed in the hope of one. */
  hostAssumed?: boolean;
  /** Whether the user gave every role to seats, those that edit too. */
  headless?: boolean;
  /** Whether someone can answer questions. */
  attended: boolean;
  yes: boolean;
  /** Whether the protocol listens to `signal`. */
  signals: boolean;
  maxCalls: number | null;
  input: unknown;
}

/** A step that waits for the host or the user. */
export interface HostStep {
  type: 'offer';
  step: string;
  attempt: number;
  at: number;
  kind: 'agent' | 'question';
  brief: string;
  answer: string;
  agent?: string;
  model?: string | null;
  /** The snapshot or worktree that the subagent works in, and the dependencies that it may read. */
  folders?: string[];
  continues?: string;
  question?: string;
  choices?: Record<string, string>;
  open?: boolean;
  /** Set on a request for approval, which `approve` alone grants. */
  commands?: string[];
  labels?: Record<string, string>;
}

export type Reply = { step: string; attempt: number; ms: number } & (
  | { type: 'answer'; text: string; model?: string | null; usage?: Usage | null }
  | ({ type: 'failure'; usage?: Usage } & AgentFailure)
);

export type Entry =
  | Start
  | HostStep
  | Reply
  | { type: 'call'; step: string; attempt: number; seat?: string }
  | { type: 'reading'; step: string; attempt: number; value?: unknown; faults?: string[] }
  | { type: 'result'; step: string; value?: unknown; note?: string; calls?: number }
  | { type: 'approval'; commands: string[] }
  | { type: 'signal'; id: string; text: string }
  | { type: 'idle' };

const TYPES = new Set('start offer answer failure call reading result approval signal idle'.split(' '));

export interface Journal {
  start: Start;
  entries: Entry[];
  /** Its whole lines. */
  bytes: Buffer;
}

/**
 * Forgives a torn last line, which is what a kill leaves. Other damage is reported, and the file left alone. If the
 * file has only grown since an `earlier` reading, only its new lines are parsed.
 */
export function readJournal(path: string, earlier?: Journal): Journal {
  const { damagedLine, ...journal } = readIntactPart(path, earlier);
  if (damagedLine) throw damaged(path, damagedLine);
  return journal;
}

/** The journal as far as its first damaged line. */
export function readIntactPart(path: string, earlier?: Journal): Journal & { damagedLine?: number } {
  const file = readFileSync(path);
  const bytes = file.subarray(0, file.lastIndexOf('\n') + 1);
  const known = earlier?.bytes.equals(bytes.subarray(0, earlier.bytes.length)) ? earlier : undefined;
  const added = bytes.toString('utf8', known?.bytes.length).split('\n').slice(0, -1).map(parseEntry);
  const [start, ...entries] = known ? [known.start, ...known.entries, ...added] : added;
  if (start?.type !== 'start' || typeof start.root !== 'string') {
    throw noResult(`The first line of ${path} is damaged.`, 'The run cannot be read. Remove that folder to forget it.');
  }
  if (start.format > JOURNAL_FORMAT) {
    throw noResult(`${path} was written by a later Conclave (format ${start.format}).`, 'Update Conclave.');
  }
  const intact = entries.includes(undefined) ? entries.indexOf(undefined) : entries.length;
  const damagedLine = intact < entries.length ? intact + 2 : undefined;
  return { start, entries: entries.slice(0, intact) as Entry[], bytes, damagedLine };
}

export const journalLine = (entry: Entry): string => `${JSON.stringify(entry)}\n`;

/** For the worker that holds the run. A failed write is cut off again, so that it cannot end up mid-file. */
export class JournalWriter {
  private readonly file: number;

  constructor(
    path: string,
    private size: number,
  ) {
    this.file = openSync(path, 'a');
    ftruncateSync(this.file, size);
  }

  append(entries: Entry[]): void {
    const bytes = Buffer.from(entries.map(journalLine).join(''));
    try {
      writeFileSync(this.file, bytes);
    } catch (error) {
      ftruncateSync(this.file, this.size);
      throw error;
    }
    this.size += bytes.length;
  }

  /** Makes what is written survive a power cut. A model's answer is worth the wait; what can be redone is not. */
  sync(): void {
    fsyncSync(this.file);
  }

  close(): void {
    closeSync(this.file);
  }
}

function parseEntry(line: string): Entry | undefined {
  try {
    const entry = JSON.parse(line);
    return TYPES.has(entry.type) ? entry : undefined;
  } catch {
    return undefined;
  }
}

const damaged = (path: string, line: number): Error =>
  noResult(
    `Line ${line} of ${path} is damaged.`,
    'The file is kept as it is. Remove that line and those after it to resume from there, or `cancel` the run.',
  );
