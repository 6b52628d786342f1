// An agent's worktree outlives the process that made it, so what was carried into it is noted in its git folder.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { writeJson } from '../../base/files.ts';
import { readOptional } from '../../base/optional-file.mjs';
import type { Project } from '../../base/places.mjs';
import { type Carried, carryDependencies, nothingCarried } from './carry.ts';

const receiptOf = (worktree: string): string => join(worktree, '.git', 'dependencies-carried');

/**
 * Carries the dependencies unless that has been done, and says whether it did. They are copies, since whoever hunts a
 * bug may well put a log line into a package. `link` is far quicker, and is only for agents in the sandbox.
 */
export async function carryOnce(project: Project, worktree: string, listed: string[], link: boolean): Promise<boolean> {
  if (existsSync(receiptOf(worktree))) return false;
  writeJson(receiptOf(worktree), await carryDependencies(project, worktree, { copy: !link, sandbox: link, listed }));
  return true;
}

export const carriedInto = (worktree: string): Carried => ({
  ...nothingCarried(),
  ...JSON.parse(readOptional(receiptOf(worktree)) || '{}'),
});
