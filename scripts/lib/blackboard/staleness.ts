import { realpathSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { isInside, readText } from '../base/files.ts';
import { distinct } from '../base/lists.ts';
import { once } from '../base/once.ts';
import type { Project } from '../base/places.mjs';
import { MASK } from '../secrets/mask.ts';
import type { Experience } from './experience.ts';
import { citedLinesSchema } from './shapes.ts';

const MAX_SOURCE_BYTES = 8 * 2 ** 20;

/** Gives the cited files that no longer hold their quote. A line that only moved or was re-indented still counts. */
export function stalenessCheck(project: Project): (experience: Experience) => string[] {
  const source = once((path: string) => squeezed(readSource(project.root, path)));
  return (experience) => {
    const cited = experience.cited ? (citedLinesSchema.safeParse(experience.cited).data ?? []) : [];
    const changed = cited.filter(
      ({ path, quote }) =>
        !squeezed(quote)
          .split(MASK)
          .every((part) => source(path).includes(part)),
    );
    return distinct(changed.map(({ path }) => path));
  };
}

const squeezed = (text: string): string => text.normalize('NFC').replace(/\s+/g, '');

/** What is gone, or lies outside the project, holds no line. */
function readSource(root: string, path: string): string {
  try {
    const real = realpathSync(resolve(root, path.replaceAll('\\', '/')));
    return isInside(root, real) && statSync(real).isFile() ? readText(real, MAX_SOURCE_BYTES) : '';
  } catch {
    return '';
  }
}
