// What a run leaves for later ones: a fix in the project's memory, or else all that `--from` takes up again.
import * as z from 'zod';
import { badInput } from '../base/errors.ts';
import type { Project } from '../base/places.mjs';
import type { BugExperience } from '../blackboard/shapes.ts';
import type { Proof } from '../proof/types.ts';
import { readFinishedRun } from '../run/store/finished-run.ts';
import { findRun } from '../run/store/runs.ts';
import type { Change } from './edit.ts';
import { type Checks, checksSchema, type FrozenReproducer, inOrder } from './reproducer.ts';

const MAX_REMEMBERED_PATCH = 100_000;

const handoverSchema = z.object({
  problem: z.string(),
  /** The tree that the run began with. The user's may have moved on. */
  base: z.string(),
  reproducer: z
    .object({
      repro: z.string(),
      expect: z.string(),
      flaky: z.boolean(),
      hangs: z.boolean().optional(),
      frozen: z.object({ tree: z.string(), paths: z.array(z.string()) }),
    })
    .nullable(),
  checks: checksSchema,
  timeout: z.number().optional(),
  /** The files of the user's that hold its failed fixes still. The next run's base has them as this one's had. */
  edited: z.array(z.string()).optional(),
  /** Each fix that did not hold, with the reasons and its diff. */
  tries: z.array(z.object({ summary: z.string(), why: z.array(z.string()), patch: z.string() })),
});

/** Its commands come back as plain text, since an approval does not pass to another run. */
export type Handover = z.infer<typeof handoverSchema>;

export function readHandover(project: Project, id: string): Handover {
  const run = findRun(project, id);
  const finished = readFinishedRun(run);
  if (!finished) throw badInput(`Run ${run.id} has not ended.`, `\`conclave next ${run.id}\` goes on with it.`);
  const kept = z.object({ handover: handoverSchema }).safeParse(finished.status === 'done' && finished.kept).data;
  if (kept) return kept.handover;
  throw badInput(
    `Run ${run.id} (${finished.protocol}, ${finished.status === 'done' ? finished.outcome : finished.status}) left nothing to take up.`,
    'Give --from a run of `fix` or of a debugging command that ended without a fix. `conclave status` lists the runs.',
  );
}

/** A fix with all that it takes to prove it again. Only one that is `proven` may come back as a known fix. */
export function rememberedFix(
  { summary, change, proof, proven }: { summary?: string; change: Change; proof?: Proof | null; proven: boolean },
  { reproducer, checks }: { reproducer?: FrozenReproducer | null; checks?: Checks } = {},
): BugExperience['fix'] & { checks?: Checks } {
  const trees = proof && { base_tree: proof.trees.base, fix_tree: proof.trees.fix };
  return {
    summary,
    files: change.files,
    patch: change.patch.length <= MAX_REMEMBERED_PATCH ? change.patch : undefined,
    reproducer: reproducer && { command: reproducer.repro, expect: reproducer.expect },
    checks: checks && inOrder(checks),
    proof: { verdict: proven ? 'proven' : 'unproven', ...trees },
  };
}
