// An experience's file is DATE-SLUG-MARK.json. The mark stands for its id, so no two writers or branches pick one name.
import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy } from '../base/lists.ts';
import { once } from '../base/once.ts';
import type { Project } from '../base/places.mjs';
import { slug } from '../base/text.ts';
import { readExperience } from './catalog.ts';
import { type Experience, headline } from './experience.ts';
import { digest, experienceFolder } from './files.ts';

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

/** Finds the file of an id by its mark, which is far quicker than opening the catalog. A name given by hand has none. */
export function fileFinder(project: Project, files: string[]): (id: string) => string | undefined {
  const idIn = once((file: string) => readExperience(project, file)?.id);
  const byMark = groupBy(files, (file) => /-([\da-f]{12})\.json$/.exec(file)?.[1]);
  return (id) => {
    const holdsIt = (file: string): boolean => idIn(file) === id;
    return byMark.get(markOf(id))?.findLast(holdsIt) ?? byMark.get(undefined)?.findLast(holdsIt);
  };
}
