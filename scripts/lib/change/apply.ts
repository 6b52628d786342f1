import { existsSync } from 'node:fs';
import * as z from 'zod';
import { badInput } from '../base/errors.ts';
import { findProject } from '../base/places.mjs';
import { readFinishedRun } from '../run/store/finished-run.ts';
import type { Run } from '../run/store/runs.ts';
import { type Backup, listBackups } from '../workspace/backup.ts';
import { type Merge, mergeIntoWorkingTree } from '../workspace/merge.ts';
import { captureTree } from '../workspace/trees.ts';
import { removeWorktrees } from '../workspace/worktrees.ts';

const keptSchema = z.object({ merge: z.object({ base: z.string(), changed: z.string() }), outcome: z.string() });

/** What a run's stored result keeps for `apply`. */
export type Kept = z.infer<typeof keptSchema>;

export type Application = Merge & {
  /** Of the uncommitted work that the fix changed, and of the user's edits in the run's worktrees. */
  backups: Backup[];
  outcome: string;
  /** Whether the working tree is now the very tree that was proven. */
  proof_holds: boolean;
};

/** Merges a finished run's fix into the checkout that it began in. A conflict changes nothing, and keeps the worktrees. */
export async function applyFix(run: Run): Promise<Application> {
  const finished = readFinishedRun(run);
  if (!finished) throw badInput(`Run ${run.id} has not ended.`, `\`conclave next ${run.id}\` goes on with it.`);
  const kept = keptSchema.safeParse(finished.status === 'done' && finished.kept).data;
  if (!kept) {
    throw badInput(
      `Run ${run.id} (${finished.protocol}, ${finished.status === 'done' ? finished.outcome : finished.status}) has nothing to apply.`,
      'Only a war room that ends as fixed or unproven leaves a change to merge.',
    );
  }
  if (!existsSync(finished.root))
    throw badInput(`The run's project, ${finished.root}, is gone.`, 'Move it back first.');

  const project = findProject(finished.root);
  const { merge, outcome } = kept;
  const merged = await mergeIntoWorkingTree(project, merge, `${run.id}-apply`);
  if (merged.merged) await removeWorktrees(project, run.id);
  // Listed anew, so that those of an `apply` that was killed are named too.
  const backups = ['apply', 'worktree'].flatMap((kind) => listBackups(project, `${run.id}-${kind}`));
  return {
    ...merged,
    backups,
    outcome,
    proof_holds: outcome === 'fixed' && (await captureTree(project)) === merge.changed,
  };
}
