// From the command line to what the council's protocols take.
import { existsSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { badInput } from '../../base/errors.ts';
import { isInside, readText, tooLarge } from '../../base/files.ts';
import { findProject, type Project } from '../../base/places.mjs';
import { tell } from '../../base/terminal.ts';
import { oneLine } from '../../base/text.ts';
import { readFinishedRun } from '../../run/store/finished-run.ts';
import { findRun, listRuns } from '../../run/store/runs.ts';
import { type Conflict, parseConflict } from './arbitration.ts';
import { makeOptions } from './ballot/options.ts';
import type { Frame, StoredRecord } from './record.ts';

export const MAX_QUESTION_BYTES = 2 ** 20;
const MAX_OPTIONS = 26;
const MAX_HISTORY_CHARACTERS = 60_000;

export interface FrameFlags {
  option?: string[];
  entry?: string[];
  symptom?: string[];
  criterion?: string[];
  constraint?: string[];
}

export function makeFrame(question: string, flags: FrameFlags): Frame {
  const { option = [], entry = [], symptom = [], criterion = [], constraint = [] } = flags;
  if (!question.trim())
    throw badInput('There is no question.', 'Give it as an argument, with --file, or as `-` on stdin.');
  if (Buffer.byteLength(question) > MAX_QUESTION_BYTES) throw tooLarge('The question', MAX_QUESTION_BYTES);
  const texts = option.map((text) => oneLine(text));
  if (texts.includes('')) throw badInput('An option is empty.', 'Give each --option some text.');
  const twice = texts.find((text, at) => texts.indexOf(text) !== at);
  if (twice) throw badInput(`The option "${twice}" is given twice.`, 'Give each option once.');
  if (texts.length === 1 || texts.length > MAX_OPTIONS) {
    throw badInput(
      `A vote needs 2 to ${MAX_OPTIONS} options, not ${texts.length}.`,
      'Two to four work best; "leave it as it is" is often one.',
    );
  }
  return {
    question: question.trim(),
    options: makeOptions(option),
    entryPoints: entry.map(fromRoot),
    symptoms: symptom,
    criteria: criterion,
    constraints: constraint,
  };
}

/** Seats stand at the root of a snapshot, so a path typed in a subfolder, or in full, is rewritten to start there. */
function fromRoot(entry: string): string {
  const path = entry.replace(/:\d.*$/, '');
  if (!existsSync(path)) return entry;
  const { root } = findProject();
  if (!isInside(root, resolve(path))) return entry;
  return (relative(root, path).split(sep).join('/') || '.') + entry.slice(path.length);
}

/** A conflict, with the end of the project's DEBUG.md if it has one. */
export function makeConflict(project: Project, text: string, source: string): Conflict {
  const conflict = parseConflict(text, source);
  const file = [process.cwd(), project.root].map((folder) => join(folder, 'DEBUG.md')).find((path) => existsSync(path));
  if (!file) return conflict;
  const history = readText(file);
  const cut = history.length > MAX_HISTORY_CHARACTERS ? '[Earlier entries are left out.]\n' : '';
  return { ...conflict, 'History from DEBUG.md': cut + history.slice(-MAX_HISTORY_CHARACTERS) };
}

/** A finished council of this project; `last` passes over other kinds of run. */
export function earlierCouncil(project: Project, id: string): { run: string; record: StoredRecord } {
  let review: string | undefined;
  for (const run of id === 'last' ? listRuns(project) : [findRun(project, id)]) {
    const finished = readFinishedRun(run);
    if (finished?.status !== 'done' || !run.state.startsWith(project.state)) continue;
    if (finished.protocol === 'review')
      review ??= `Run ${run.id} is a review, which takes no follow-up: it has no ballots.`;
    if (!finished.kept || !('council' in finished.kept)) continue;
    if (review) tell(`${review} This follows the council before it.`);
    return { run: run.id, record: finished.kept.council as StoredRecord };
  }
  if (review)
    throw badInput(review, '`conclave review` follows up its findings, and `conclave council` takes a new question.');
  const problem =
    id === 'last' ? 'No council has finished in this project.' : `Run ${id} is no finished council of this project.`;
  throw badInput(problem, '`conclave status` lists the runs.');
}
