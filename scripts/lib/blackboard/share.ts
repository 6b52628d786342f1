// What a team commits of `.conclave`. All else there is rewritten in place, and would conflict.
import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { ensureStore, readText, writeText } from '../base/files.ts';
import { distinct } from '../base/lists.ts';
import type { Project } from '../base/places.mjs';
import { MAX_FILE_BYTES } from './files.ts';

const SHARED = [
  '.gitignore',
  '.gitattributes',
  'config.*',
  'constraints.txt',
  'cdo/',
  'cdo/*',
  'symptoms/',
  'symptoms/*',
  'blackboard/',
  'blackboard/experiences/',
  'blackboard/experiences/*.json',
];

/** Lets git see what the project decided, or hides it again. */
export function setSharing(project: Project, shared: boolean): void {
  const rules = ['*', ...(shared ? SHARED.map((path) => `!/${path}`) : [])];
  writeText(join(ensureStore(project), '.gitignore'), `${rules.join('\n')}\n`);
  if (!shared) return;
  // Two branches that each add a constraint then merge cleanly.
  writeText(join(project.store, '.gitattributes'), 'constraints.txt merge=union\n');
  writeSharedConstraints(project, sharedConstraints(project) ?? []);
}

/** One a line. Undefined for a project that has never been shared. */
export function sharedConstraints(project: Project): string[] | undefined {
  // A repository could supply a link to a file of the user's.
  if (!lstatSync(constraintsFile(project), { throwIfNoEntry: false })?.isFile()) return undefined;
  return distinct(
    readText(constraintsFile(project), MAX_FILE_BYTES)
      .split('\n')
      .flatMap((line) => line.trim() || []),
  );
}

export const writeSharedConstraints = (project: Project, constraints: readonly string[]): void =>
  writeText(constraintsFile(project), constraints.map((each) => `${each}\n`).join(''), { durable: true });

const constraintsFile = (project: Project): string => join(project.store, 'constraints.txt');
