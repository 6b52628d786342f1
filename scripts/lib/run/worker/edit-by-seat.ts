import { rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { writeJson } from '../../base/files.ts';
import { readOptional } from '../../base/optional-file.mjs';
import type { Project } from '../../base/places.mjs';
import { carriedInto } from '../../proof/dependencies/receipt.ts';
import { environmentFor } from '../../proof/sides/environment.ts';
import { askSeat } from '../../seats/ask.ts';
import type { Seat, SeatReply, SeatRequest } from '../../seats/seat.ts';
import { followLinks } from '../../workspace/follow-links.ts';
import { listIgnored } from '../../workspace/ignored-files.ts';
import { openCheckout, openStore } from '../../workspace/repository.ts';
import { captureTree } from '../../workspace/trees.ts';
import { agentsTree, startingTree } from '../../workspace/worktree-record.ts';
import { createWorktree, resetWorktree } from '../../workspace/worktrees.ts';

/** A worktree as a call found it. */
interface Checkpoint {
  call: string;
  tree: string;
  ignored: string[];
}

/** Has a seat work in a worktree. What it leaves half done, by failing or by a kill, is undone. */
export async function editBySeat(project: Project, call: string, seat: Seat, request: SeatRequest): Promise<SeatReply> {
  const { folder: worktree, signal } = request;
  const mode = seat.edits;
  if (!mode) throw new Error(`The step ${call} has ${seat.key} edit, which was not chosen for that.`);
  const { environments, packages, interpreters, secrets } = carriedInto(worktree);
  if (mode !== 'unconfined') removeSecrets(worktree, secrets);
  const checkpoint = await startFrom(project, worktree, call);
  const env = environmentFor({ root: project.root, worktree, folder: '.', environments });
  const edit = { mode, project, worktree, dependencies: packages, programs: interpreters, env };
  const reply = await askSeat(seat, { ...request, edit }, project);
  if (!reply.ok && !signal?.aborted) await goBack(project, worktree, checkpoint);
  return reply;
}

/** They were carried there for a subagent, who works under the user's own permissions. */
function removeSecrets(worktree: string, secrets: string[]): void {
  const top = followLinks(worktree).path;
  for (const file of secrets.map((path) => join(top, path))) {
    if (followLinks(dirname(file)).links.length === 0) rmSync(file, { force: true, recursive: true });
  }
}

async function startFrom(project: Project, worktree: string, call: string): Promise<Checkpoint> {
  const file = join(worktree, '.git', 'CONCLAVE_CALL');
  const last: Checkpoint | null = JSON.parse(readOptional(file) || 'null');
  if (last?.call === call) {
    await goBack(project, worktree, last);
    return last;
  }
  const [tree, ignored] = await Promise.all([
    (!last && !agentsTree(worktree) && startingTree(worktree)) || captureTree(project, worktree),
    listIgnored(openCheckout(openStore(project), worktree)),
  ]);
  const checkpoint = { call, tree, ignored };
  writeJson(file, checkpoint);
  return checkpoint;
}

async function goBack(project: Project, folder: string, { tree, ignored }: Checkpoint): Promise<void> {
  const worktree = await createWorktree(project, { holder: basename(dirname(folder)), name: basename(folder), tree });
  await resetWorktree(project, worktree, tree, { keep: ignored });
}
