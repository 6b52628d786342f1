import { existsSync } from 'node:fs';
import * as z from 'zod';
import { badInput } from '../base/errors.ts';
import { findProject } from '../base/places.mjs';
import { listed } from '../base/text.ts';
import { readFinishedRun } from '../run/store/finished-run.ts';
import type { Run } from '../run/store/runs.ts';
import { type Backup, listBackups } from '../workspace/backup.ts';
import { type Merge, mergeIntoWorkingTree } from '../workspace/merge.ts';
import { captureTree } from '../workspace/trees.ts';
import { removeWorktrees } from '../workspace/worktrees.ts';

const mergeSchema = z.object({ base: z.string(), changed: z.string() });

const keptSchema = z.object({
  outcome: z.string(),
  merge: mergeSchema.optional(),
  /** The fixes that `--seat` can name. */
  choices: z.array(mergeSchema.extend({ seat: z.string(), proven: z.boolean() })).optional(),
});

/** What a run's stored result keeps for `apply`. */
export type Kept = z.infer<typeof keptSchema>;

export type Application = Merge & {
  /** Of the uncommitted work that the fix changed, and of the user's edits in the run's worktrees. */
  backups: Backup[];
  outcome: string;
  proven: boolean;
  /** Whether the working tree is now the very tree that was proven. */
  proof_holds: boolean;
};

/** Merges a finished run's fix into the checkout that it began in. A conflict changes nothing, and keeps the worktrees. */
export async function applyFix(run: Run, seat?: string): Promise<Application> {
  const finished = readFinishedRun(run);
  if (!finished) throw badInput(`Run ${run.id} has not ended.`, `\`conclave next ${run.id}\` goes on with it.`);
  const outcome = finished.status === 'done' ? finished.outcome : finished.status;
  const kept = keptSchema.safeParse(finished.status === 'done' && finished.kept).data ?? { outcome };
  const { proven, ...merge } = choose(run.id, `Run ${run.id} (${finished.protocol}, ${outcome})`, kept, seat);
  if (!existsSync(finished.root))
    throw badInput(`The run's project, ${finished.root}, is gone.`, 'Move it back first.');

  const project = findProject(finished.root);
  const merged = await mergeIntoWorkingTree(project, merge, `${run.id}-apply`);
  if (merged.merged) await removeWorktrees(project, run.id);
  // Listed anew, so that those of an `apply` that was killed are named too.
  const backups = ['apply', 'worktree'].flatMap((kind) => listBackups(project, `${run.id}-${kind}`));
  return { ...merged, backups, outcome, proven, proof_holds: proven && (await captureTree(project)) === merge.changed };
}

function choose(
  id: string,
  title: string,
  kept: Kept,
  seat?: string,
): z.infer<typeof mergeSchema> & { proven: boolean } {
  const { merge, outcome, choices = [] } = kept;
  const chosen = choices.find((each) => each.seat === seat?.trim().toLowerCase());
  if (chosen) return chosen;
  if (merge && seat === undefined) return { ...merge, proven: outcome === 'fixed' };
  if (choices.length > 0) {
    throw badInput(
      seat === undefined ? `${title} has no winner.` : `${title} has no fix from ${JSON.stringify(seat)} that passed.`,
      `Choose one with ${listed(
        choices.map((each) => `\`conclave apply ${id} --seat ${each.seat}\``),
        'or',
      )}.`,
    );
  }
  if (merge) throw badInput(`${title} made one fix only.`, 'Leave out --seat.');
  throw badInput(
    `${title} has nothing to apply.`,
    'Only a fix that passed, from `fix` or `war-room`, is left to merge.',
  );
}
