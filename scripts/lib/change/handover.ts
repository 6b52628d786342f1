// What a run that found no fix leaves for the next one, which `--from` reads.
import * as z from 'zod';
import { badInput } from '../base/errors.ts';
import type { Project } from '../base/places.mjs';
import { readFinishedRun } from '../run/store/finished-run.ts';
import { findRun } from '../run/store/runs.ts';
import { checksSchema } from './reproducer.ts';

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
