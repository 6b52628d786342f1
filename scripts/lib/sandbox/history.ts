// Tests call git, so a sandbox shows a worktree's history. It does not show our store, from which the worktree borrows:
// that also holds other agents' work, and backups of ignored files.
import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { writeText } from '../base/files.ts';
import { readOptional } from '../base/optional-file.mjs';
import type { Project } from '../base/places.mjs';
import { openStore } from '../workspace/repository.ts';

/** The folders that git needs to read in this worktree. */
export async function historyOf(project: Project, worktree: string): Promise<string[]> {
  const gitFolder = join(worktree, '.git');
  const store = openStore(project);
  const head = readOptional(join(gitFolder, 'HEAD')).trim();
  const receipt = join(gitFolder, 'CONCLAVE_PACKED');
  if (readOptional(receipt) !== head) {
    // Only the newest commit can be ours, and of it only what the user's repository lacks is packed.
    const flags = ['-q', '--revs', '--local', '--non-empty', '--window=0', '--missing=allow-any'];
    await store.attempt(['pack-objects', ...flags, join(gitFolder, 'objects', 'pack', 'pack')], `${head}^!\n`);
    writeText(receipt, head);
  }
  const objects = join(store.gitFolder, 'objects');
  // Git must find the store's list of lenders, or at least the place for one.
  mkdirSync(join(objects, 'info'), { recursive: true });
  return [gitFolder, join(objects, 'info'), ...lendersTo(objects)];
}

function lendersTo(objects: string, seen = new Set<string>()): string[] {
  const lines = readOptional(join(objects, 'info', 'alternates')).split('\n');
  for (const lender of lines.filter(Boolean).map((line) => resolve(objects, line))) {
    if (!seen.has(lender)) lendersTo(lender, seen.add(lender));
  }
  return [...seen];
}
