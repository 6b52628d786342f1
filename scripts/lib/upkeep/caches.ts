// The user's cache serves every project and every installed copy of Conclave. All that is named here can be made again.

import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { listPaths } from '../base/files.ts';
import { readOptional } from '../base/optional-file.mjs';
import { cacheFolder } from '../base/places.mjs';
import { changedAt, type Leftover } from './leftover.ts';

export function staleCaches(before: Date): Leftover[] {
  const within = (name: string): string[] => listPaths(join(cacheFolder(), name));
  const isOld = (path: string): boolean => changedAt(path) < before.getTime();
  const superseded = within('dependencies')
    .sort((one, other) => changedAt(other) - changedAt(one))
    .slice(1);
  const groups: Leftover[] = [
    { kind: 'cache', name: 'bundles of copies of Conclave that are gone', paths: within('build').filter(isOrphaned) },
    { kind: 'cache', name: 'dependencies of earlier versions', paths: superseded.filter(isOld) },
    { kind: 'cache', name: "old sessions' notes of failing commands", paths: within('failures').filter(isOld) },
    { kind: 'cache', name: "Go's compiled library, for the sandbox", paths: within('go').filter(isOld) },
  ];
  return groups.filter(({ paths }) => paths.length > 0);
}

/** A bundle's first line lists the files that it was built from. */
function isOrphaned(folder: string): boolean {
  const bundle = listPaths(folder).find((path) => !basename(path).includes('.'));
  if (!bundle) return false;
  try {
    const { inputs } = JSON.parse(readOptional(bundle).split('\n', 1)[0] ?? '');
    return !Object.keys(inputs).some((path) => existsSync(path));
  } catch {
    return false;
  }
}
