// Leases are kept in the state folder, so that a wiped cache cannot hand a run's folder to another tree.
import { join } from 'node:path';
import * as z from 'zod';
import { noResult } from '../base/errors.ts';
import { writeJson } from '../base/files.ts';
import { readOptional } from '../base/optional-file.mjs';
import type { Project } from '../base/places.mjs';
import { exclusively } from '../process/lock.ts';

const leaseSchema = z.object({
  folder: z.string(),
  tree: z.string(),
  commit: z.string().nullable(),
  holders: z.array(z.string()),
});
const fileSchema = z.object({ format: z.literal(1), leases: z.array(leaseSchema) });

/** A snapshot folder, what it shows, and the runs that read it. With no holders it is free. */
export type Lease = z.infer<typeof leaseSchema>;

const leaseFile = (project: Project): string => join(project.state, 'snapshots.json');

export function readLeases(project: Project): Lease[] {
  const text = readOptional(leaseFile(project));
  try {
    return text ? fileSchema.parse(JSON.parse(text)).leases : [];
  } catch {
    throw noResult(
      `${leaseFile(project)} is damaged, or was written by a newer Conclave.`,
      'Delete it while no run is going on in this project.',
    );
  }
}

/** Only inside `withLeases`. */
export const saveLeases = (project: Project, leases: readonly Lease[]): void =>
  writeJson(leaseFile(project), { format: 1, leases });

/** Lends the leases, and with them the folders, to one caller at a time. */
export const withLeases = <T>(project: Project, work: (leases: Lease[]) => Promise<T>): Promise<T> =>
  exclusively(join(project.state, 'snapshots.lock'), () => work(readLeases(project)));
