// An experience's file is DATE-SLUG-MARK.json. The mark stands for its id, so no two writers or branches pick one name.
import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { listFolder } from '../base/files.ts';
import type { Project } from '../base/places.mjs';
import { slug } from '../base/text.ts';
import { readExperience } from './catalog.ts';
import { digest } from './digest.ts';
import { type Experience, headline } from './experience.ts';
import { experienceFolder } from './shelf.ts';

/** A given id can be any text, so in file names and events its digest stands for it. Our own ids are digests already. */
export const markOf = (id: string): string => (/^[\da-f]{12}$/.test(id) ? id : digest(id));

export function newFileName(project: Project, experience: Experience): string {
  const parts = [experience.recorded_at.slice(0, 10), slug(headline(experience), 48)];
  // A damaged file may hold the name, and is never written over.
  for (let copy = 1; ; copy++) {
    const name = `${[...parts, copy > 1 && copy, markOf(experience.id)].filter(Boolean).join('-')}.json`;
    if (!lstatSync(join(experienceFolder(project), name), { throwIfNoEntry: false })) return name;
  }
}

/** Finds the file of an id by its mark, which is far quicker than opening the catalog. */
export function fileFinder(project: Project): (id: string) => string | undefined {
  const byMark = new Map<string, string[]>();
  for (const file of listFolder(experienceFolder(project))) {
    const ending = file.slice(file.lastIndexOf('-') + 1);
    byMark.set(ending, [file, ...(byMark.get(ending) ?? [])]);
  }
  return (id) => byMark.get(`${markOf(id)}.json`)?.find((file) => readExperience(project, file)?.id === id);
}
