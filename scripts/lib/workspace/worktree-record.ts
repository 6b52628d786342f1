// Where a worktree is, and what its own git folder says of it. It is complete once it names the tree that it was made
// from, and until then it is made again.
import { renameSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { badInput } from '../base/errors.ts';
import { writeText } from '../base/files.ts';
import { readOptional } from '../base/optional-file.mjs';
import type { Project } from '../base/places.mjs';
import { entryAt } from './disk.ts';

export function worktreePath(project: Project, ...names: string[]): string {
  const unsafe = names.find((name) => /^\.{0,2}$|[/\\]/.test(name));
  if (unsafe !== undefined) throw badInput(`"${unsafe}" cannot name a worktree.`, 'Use a name without slashes.');
  return join(project.state, 'worktrees', ...names);
}

const startRecord = (folder: string): string => join(folder, '.git', 'CONCLAVE_TREE');
const agentRecord = (folder: string): string => join(folder, '.git', 'CONCLAVE_AGENT_TREE');

export const startingTree = (folder: string): string | undefined =>
  readOptional(startRecord(folder)).trim() || undefined;

export function recordStartingTree(folder: string, tree: string): void {
  rmSync(agentRecord(folder), { force: true });
  writeText(startRecord(folder), `${tree}\n`);
}

/** So that what a kill leaves of a worktree is not taken for someone's deletions. */
export function markIncomplete(folder: string): void {
  if (startingTree(folder)) rmSync(startRecord(folder));
}

/** The worktree as its last agent left it, and when. Whatever differs from that is someone else's work. */
export function agentsTree(folder: string): { tree: string; at: number } | undefined {
  const record = entryAt(agentRecord(folder));
  return record && { tree: readOptional(agentRecord(folder)).trim(), at: record.mtimeMs };
}

/** The record is dated before the capture, by the disk's own clock, so an edit that the capture misses is newer. */
export async function recordAgentsTree(folder: string, capture: () => Promise<string>): Promise<void> {
  const draft = `${agentRecord(folder)}.begun`;
  writeText(draft, '');
  const begun = statSync(draft).mtimeMs / 1000;
  writeText(draft, `${await capture()}\n`);
  utimesSync(draft, begun, begun);
  renameSync(draft, agentRecord(folder));
}
