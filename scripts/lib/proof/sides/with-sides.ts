import type { Project } from '../../base/places.mjs';
import { viewOf } from '../dependencies/view.ts';
import type { Job } from '../types.ts';
import { clearAbandoned } from './leases.ts';
import { Pool } from './pool.ts';
import { Side } from './side.ts';

const poolsOfRuns = new Map<string, Pool>();

/** Lends worktrees for the length of `work`. */
export async function withSides<T>(
  project: Project,
  job: Job,
  work: (side: (name: string) => Side) => Promise<T>,
): Promise<T> {
  // What a setup has done cannot be told from the files, so its worktrees serve no other check.
  const run = job.setup ? undefined : job.spares;
  const pool = (run && poolsOfRuns.get(run)) || new Pool(project, run ? `${run}-checks` : job.holder);
  if (run) poolsOfRuns.set(run, pool);
  const view = viewOf(project, job.spares);
  const sides: Side[] = [];
  try {
    const result = await work((name) => {
      const side = new Side(project, job, pool, view, name);
      sides.push(side);
      return side;
    });
    for (const side of sides) pool.keep(side);
    return result;
  } finally {
    if (!run) await pool.lease.end();
  }
}

/** Those of a worker that was killed go too. */
export async function discardSpares(project: Project, run: string): Promise<void> {
  const pool = poolsOfRuns.get(run);
  poolsOfRuns.delete(run);
  await pool?.lease.end();
  clearAbandoned(project);
}
