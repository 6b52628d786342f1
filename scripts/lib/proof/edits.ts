import type { Project } from '../base/places.mjs';
import type { ChangedPath } from '../workspace/trees.ts';
import { readBoth } from './overlay.ts';
import type { Edit } from './rules/missing.ts';

const MAX_SOURCE_LENGTH = 2 ** 20;

/** The changed files' texts on both sides. Those too large to be written by hand, and binary ones, read as empty. */
export async function readEdits(project: Project, from: string, to: string, changes: ChangedPath[]): Promise<Edit[]> {
  const paths = changes.map(({ path }) => path);
  const [before, after] = await readBoth(project, from, to, paths);
  const source = (text?: string) => (text && (text.length > MAX_SOURCE_LENGTH || text.includes('\0')) ? '' : text);
  return paths.map((path) => ({ path, before: source(before.get(path)), after: source(after.get(path)) }));
}
