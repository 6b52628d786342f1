import { join } from 'node:path';
import { listFolder, readText, writeText } from '../../base/files.ts';
import { installRoot, type Project } from '../../base/places.mjs';

const BUILT_IN = join(installRoot, 'registry', 'symptoms');

/**
 * The paths of the project's symptom catalogues, then of ours; one of theirs replaces ours of the same name. Ours are
 * copied to the run's folder, since a subagent may not read the plugin's own files without a prompt.
 */
export function offerCatalogues(project: Project, runFolder: string): string[] {
  const ownFolder = join(project.store, 'symptoms');
  const own = listFolder(ownFolder).filter((name) => /\.md$/i.test(name));
  const ours = listFolder(BUILT_IN).filter((name) => !own.some((theirs) => theirs.toLowerCase() === name));
  const copyOf = (name: string): string => join(runFolder, 'symptoms', name);
  for (const name of ours) writeText(copyOf(name), readText(join(BUILT_IN, name)));
  return [...own.map((name) => join(ownFolder, name)), ...ours.map(copyOf)];
}
