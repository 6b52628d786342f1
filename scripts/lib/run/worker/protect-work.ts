// An agent's edits are not Conclave's own writes, so nothing backs up what they destroy. The engine marks where each
// agent began or left off, which is what it takes to tell the user's work from the agent's later.
import { join } from 'node:path';
import { ConclaveError } from '../../base/errors.ts';
import { writeJson } from '../../base/files.ts';
import { distinct } from '../../base/lists.ts';
import type { Project } from '../../base/places.mjs';
import { type Backup, listBackups } from '../../workspace/backup.ts';
import { readOptional } from '../../workspace/disk.ts';
import { backUpOverwritten } from '../../workspace/endangered-work.ts';
import { captureTree } from '../../workspace/trees.ts';
import { recordAgentsTree, startingTree } from '../../workspace/worktree-record.ts';
import type { AgentStep } from '../agent.ts';
import type { History } from '../store/history.ts';
import type { Run } from '../store/runs.ts';
import type { Worker } from './worker.ts';

/** The roles whose edits are the run's work. The others write only in scratch copies. */
export const EDITORS = ['builder', 'fixer'];

/** Parallel steps share one capture, and so reach the host in their declared order. */
let capturing: Promise<string> | undefined;

/** Runs an agent's step between the marks. */
export async function protectWork<T>(
  worker: Worker,
  step: string,
  { role, workspace }: AgentStep<unknown>,
  ask: () => Promise<T>,
): Promise<T> {
  const { project, run } = worker;
  if (!workspace && EDITORS.includes(role) && !readTrees(run)[step]) {
    await worker.prepare(async () => {
      capturing ??= captureTree(project).finally(() => {
        capturing = undefined;
      });
      const tree = await capturing;
      writeJson(treesFile(run), { ...readTrees(run), [step]: tree }, { durable: true });
    });
  }
  const settled = await ask();
  const folder = workspace?.folder;
  if (folder && startingTree(folder))
    await worker.busy(async () => recordAgentsTree(folder, await captureTree(project, folder)));
  return settled;
}

/** However a run ends: saves the uncommitted work that its agents wrote over, and gives all the run's backups. */
export async function backUpRun(run: Run, project: Project, history: History): Promise<Backup[]> {
  // An implementation that an earlier release began has no marks, but its journal names the tree that it found.
  const found = history.results.get('lock/base')?.value;
  for (const tree of distinct([...(typeof found === 'string' ? [found] : []), ...Object.values(readTrees(run))])) {
    await backUpOverwritten(project, `${run.id}-overwritten`, tree).catch((error: unknown) => {
      // A run whose repository is beyond reading must still be able to end.
      if (!(error instanceof ConclaveError)) throw error;
    });
  }
  return listBackups(project, run.id);
}

const treesFile = (run: Run): string => join(run.state, 'trees-before-edits.json');

const readTrees = (run: Run): Record<string, string> => JSON.parse(readOptional(treesFile(run)) || '{}');
