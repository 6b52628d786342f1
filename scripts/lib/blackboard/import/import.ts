import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import fastGlob from 'fast-glob';
import { badInput, explainError } from '../../base/errors.ts';
import { listFolder } from '../../base/files.ts';
import type { Project } from '../../base/places.mjs';
import type { Draft } from '../experience.ts';
import { digest } from '../files.ts';
import { type Receipt, recordExperiences } from '../store.ts';
import { importContext, importPatterns, readForeignExperience, readIndex } from './feed-the-machine.ts';
import { readNote } from './notes.ts';

interface Imported {
  recorded: Receipt[];
  /** Which of context.json and patterns.json were merged into ours. */
  merged: string[];
  /** Why each file that was left out could not be read. */
  skipped: string[];
}

const MERGERS = { 'context.json': importContext, 'patterns.json': importPatterns };

/** Takes in a feed-the-machine blackboard or Markdown notes. Ids depend on the source alone, so a repeat adds nothing. */
export async function importPath(project: Project, given: string): Promise<Imported> {
  if (!existsSync(given)) throw badInput(`There is no folder ${given}.`, 'Check the path.');
  const path = realpathSync(given);
  const skipped: string[] = [];
  const attempt = async <Value>(work: () => Value): Promise<Awaited<Value> | undefined> => {
    try {
      return await work();
    } catch (error) {
      skipped.push(explainError(error).problem);
      return undefined;
    }
  };

  const drafts = new Map<string, Draft>();
  const take = (draft: Draft | undefined, file: string): void => {
    const byPlace = digest(relative(project.root, file).replaceAll(sep, '/'));
    // Two files that claim one id are both kept.
    const id = draft?.id && !drafts.has(draft.id) ? draft.id : byPlace;
    if (draft) drafts.set(id, { ...draft, id });
  };
  const index = (await attempt(() => readIndex(path))) ?? [];
  for (const file of foreignFiles(path)) take(await attempt(() => readForeignExperience(file, index)), file);
  for (const file of noteFiles(path)) take(await attempt(() => readNote(file)), file);

  const merged: string[] = [];
  for (const [name, merge] of Object.entries(MERGERS).filter(([each]) => existsSync(join(path, each)))) {
    await attempt(() => merge(project, join(path, name)).then(() => merged.push(name)));
  }
  if (drafts.size + merged.length === 0) {
    throw badInput(
      [`Nothing in ${given} can be imported.`, ...skipped].join('\n'),
      'Name a folder with context.json, patterns.json or experiences/*.json, or one with Markdown notes.',
    );
  }
  return { recorded: await recordExperiences(project, [...drafts.values()]), merged, skipped };
}

const foreignFiles = (folder: string): string[] =>
  listFolder(join(folder, 'experiences'))
    .filter((name) => /^[^.].*\.json$/i.test(name) && name !== 'index.json')
    .map((name) => join(folder, 'experiences', name));

function noteFiles(path: string): string[] {
  const [cwd, pattern] = statSync(path).isDirectory()
    ? [path, '**/*']
    : [dirname(path), fastGlob.escapePath(basename(path))];
  return fastGlob
    .sync(pattern, { cwd, followSymbolicLinks: false, ignore: ['**/node_modules'] })
    .filter((name) => /\.(?:md|markdown)$/i.test(name) && !/^readme\./i.test(basename(name)))
    .sort()
    .map((name) => join(cwd, name));
}
