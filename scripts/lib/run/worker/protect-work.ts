// An agent's edits are not Conclave's own writes, so nothing backs up what they destroy. The engine marks where each
// agent began or left off, which is what it takes to tell the user's work from the agent's later.
import { join } from 'node:path';
import { explainError } from '../../base/errors.ts';
import { listPaths, writeJson, writeText } from '../../base/files.ts';
import { distinct } from '../../base/lists.ts';
import { readOptional } from '../../base/optional-file.mjs';
import type { Project } from '../../base/places.mjs';
import { shellWord } from '../../base/text.ts';
import { listBackups } from '../../workspace/backup.ts';
import { removeFolder } from '../../workspace/disk.ts';
import { backUpOverwritten, backUpSecretFiles, copySecretFiles } from '../../workspace/endangered-work.ts';
import { readRefs } from '../../workspace/revisions.ts';
import { captureTree } from '../../workspace/trees.ts';
import { recordAgentsTree, startingTree } from '../../workspace/worktree-record.ts';
import type { AgentStep } from '../agent.ts';
import type { Safekeeping } from '../store/finished-run.ts';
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
      capturing ??= markStart(run, project, step).finally(() => {
        capturing = undefined;
      });
      const tree = await capturing;
      writeJson(treesFile(run), { ...readTrees(run), [step]: tree }, { durable: true });
    });
  }
  const settled = await ask();
  const folder = workspace?.folder;
  if (folder && startingTree(folder))
    await worker.busy(() => recordAgentsTree(folder, () => captureTree(project, folder)));
  return settled;
}

async function markStart(run: Run, project: Project, step: string): Promise<string> {
  const [tree, { head }] = await Promise.all([captureTree(project), readRefs(project)]);
  if (head) writeText(headFile(run, tree), head);
  await copySecretFiles(project, join(secretsFolder(run), encodeURIComponent(step)));
  return tree;
}

/** However a run ends: saves the uncommitted work that its agents wrote over, and gives all the run's backups. */
export async function backUpRun(run: Run, project: Project, history: History): Promise<Safekeeping> {
  const name = `${run.id}-overwritten`;
  // An implementation that an earlier release began has no marks, but its journal names the tree that it found.
  const found = history.results.get('lock/base')?.value;
  const trees = distinct([...(typeof found === 'string' ? [found] : []), ...Object.values(readTrees(run))]);
  const unsaved: string[] = [];
  // A full disk, or a repository that is beyond reading, must not keep a run from ending.
  const attempt = (saving: Promise<unknown>, cure: string): Promise<unknown> =>
    saving.catch((error: unknown) =>
      unsaved.push(`What the agents wrote over could not be backed up: ${explainError(error).problem}\n${cure}`),
    );
  for (const tree of trees) {
    const archive = `git --git-dir ${shellWord(join(project.state, 'store.git'))} archive -o before.tar ${tree}`;
    const earlier = { tree, head: readOptional(headFile(run, tree)) || undefined, since: history.start.at };
    await attempt(backUpOverwritten(project, name, earlier), `\`${archive}\` packs your files as they were.`);
  }
  for (const copies of listPaths(secretsFolder(run))) {
    const saving = backUpSecretFiles(project, name, copies).then(() => removeFolder(copies));
    await attempt(saving, `Your env and key files are in ${copies} as they were.`);
  }
  const backups = listBackups(project, run.id);
  return { ...(backups.length > 0 && { backups }), ...(unsaved.length > 0 && { unsaved }) };
}

const secretsFolder = (run: Run): string => join(run.state, 'secret-files');

const headFile = (run: Run, tree: string): string => join(run.state, 'heads', tree);

const treesFile = (run: Run): string => join(run.state, 'trees-before-edits.json');

const readTrees = (run: Run): Record<string, string> => JSON.parse(readOptional(treesFile(run)) || '{}');
