import { existsSync, mkdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { badInput } from '../../base/errors.ts';
import { ensureStore, listFolder, writeText } from '../../base/files.ts';
import { type Project, stateFolder } from '../../base/places.mjs';
import { History } from './history.ts';
import { JOURNAL_FORMAT, type Journal, journalLine, readJournal, type Start } from './journal.ts';

export interface Run {
  id: string;
  /** In the user's state folder: the journal, the inbox, the workers and the ending. */
  state: string;
  journal: string;
}

export function createRun(project: Project, start: Omit<Start, 'type' | 'format' | 'root' | 'at'>): Run {
  const now = new Date();
  const run = runIn(project.state, newId(now));
  ensureStore(project);
  mkdirSync(project.state, { recursive: true, mode: 0o700 });
  const first: Start = { type: 'start', format: JOURNAL_FORMAT, root: project.root, at: now.toISOString(), ...start };
  writeText(run.journal, journalLine(first));
  return run;
}

/** This project's runs, newest first. */
export function listRuns(project: Project): Run[] {
  const runs = listFolder(join(project.state, 'runs')).map((id) => runIn(project.state, id));
  return runs.filter((run) => existsSync(run.journal)).reverse();
}

/** The run with this id, in any project, or this project's `last`. */
export function findRun(project: Project, id: string): Run {
  const found = id === 'last' ? listRuns(project)[0] : /^\w[\w-]*$/.test(id) && searchProjects(project, id);
  if (found) return found;
  const problem = id === 'last' ? 'This project has no runs yet.' : `There is no run ${JSON.stringify(id)}.`;
  throw badInput(problem, '`conclave status` lists the runs of this project.');
}

let lastRead: { stamp: string; read: Journal; history: History } | undefined;

/** The journal as it is now. What this process has parsed already is only compared. */
export const currentJournal = ({ journal }: Run): Journal => readJournal(journal, lastRead?.read);

/** A command that follows a run asks many times a second, so no line is parsed twice. */
export function readHistory(run: Run): History {
  const { journal } = run;
  const { size, mtimeMs } = statSync(journal);
  const stamp = `${journal} ${size} ${mtimeMs}`;
  if (lastRead?.stamp !== stamp) {
    const read = currentJournal(run);
    lastRead = { stamp, read, history: new History(read) };
  }
  return lastRead.history;
}

/** Where a run's briefs, answers, transcript and reports are. */
export const runFolder = (project: Project, id: string): string => join(project.store, 'runs', id);

function searchProjects(project: Project, id: string): Run | undefined {
  const projects = join(stateFolder(), 'projects');
  const states = [project.state, ...listFolder(projects).map((key) => join(projects, key))];
  return states.map((state) => runIn(state, id)).find((run) => existsSync(run.journal));
}

function runIn(projectState: string, id: string): Run {
  const state = join(projectState, 'runs', id);
  return { id, state, journal: join(state, 'journal.jsonl') };
}

/** `20261225-132701-0fk3x`: ids sort by time, down to the millisecond. */
function newId(now: Date): string {
  const second = now.toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '-');
  const tail = now.getUTCMilliseconds() * 36 ** 3 + Math.floor(Math.random() * 36 ** 3);
  return `${second}-${tail.toString(36).padStart(5, '0')}`;
}
