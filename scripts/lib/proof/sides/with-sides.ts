// Each check notes who owns its worktrees, so that the next one can clear up after a process that was killed.
import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { listFolder, writeJson } from '../../base/files.ts';
import type { Project } from '../../base/places.mjs';
import { slug } from '../../base/text.ts';
import { isAlive, ownIdentity } from '../../process/identity.mjs';
import { endOrphans, exitOnSignals, type ProcessTree } from '../../process/process-tree.ts';
import { readOptional } from '../../workspace/disk.ts';
import { discardQuickly, discardWorktrees } from '../../workspace/worktrees.ts';
import type { Job } from '../types.ts';
import { Side } from './side.ts';

const processSchema = z.object({ pid: z.number(), started: z.string(), mark: z.string().optional() });
const leaseSchema = z.object({ format: z.literal(1), owner: processSchema, running: processSchema.optional() });

const held = new Set<string>();

/** Lends worktrees for the length of `work`. The `last` of a run's checks need not leave them fit for another. */
export async function withSides<T>(
  project: Project,
  job: Job,
  work: (side: (name: string) => Side) => Promise<T>,
  last?: (result: T) => boolean | undefined,
): Promise<T> {
  await clearAbandoned(project);
  const holder = `${slug(job.holder, 40)}-${randomUUID().slice(0, 8)}`;
  const lease = join(leaseFolder(project), `${holder}.json`);
  const onExit = (): void => void release(project, holder);
  writeJson(lease, { format: 1, owner: ownIdentity() });
  held.add(lease);
  exitOnSignals();
  process.once('exit', onExit);
  const sides: Side[] = [];
  try {
    const result = await work((name) => {
      const side = new Side(project, { ...job, holder }, name);
      sides.push(side);
      return side;
    });
    for (const side of sides) side.handOn(last?.(result));
    return result;
  } finally {
    await discardQuickly(project, holder);
    process.off('exit', onExit);
    held.delete(lease);
    await release(project, holder);
  }
}

/** For `observeProcessTrees`, where no run's worker keeps track of the commands that we start. */
export function noteRunning(running: ProcessTree): void {
  for (const lease of held) writeJson(lease, { format: 1, owner: ownIdentity(), running });
}

/** The holders of throwaway worktrees, and whether each one's check still runs. */
export const listChecks = (project: Project): { holder: string; running: boolean; orphans?: ProcessTree }[] =>
  listFolder(leaseFolder(project))
    .filter((name) => name.endsWith('.json'))
    .map((name) => {
      const lease = readLease(join(leaseFolder(project), name));
      const running = lease !== undefined && isAlive(lease.owner);
      return { holder: name.replace(/\.json$/, ''), running, orphans: lease?.running };
    });

export async function clearAbandoned(project: Project): Promise<void> {
  for (const { holder, orphans } of listChecks(project).filter(({ running }) => !running)) {
    if (orphans) endOrphans(orphans);
    await release(project, holder);
  }
}

async function release(project: Project, holder: string): Promise<void> {
  discardWorktrees(project, holder);
  rmSync(join(leaseFolder(project), `${holder}.json`), { force: true });
}

function readLease(path: string): z.infer<typeof leaseSchema> | undefined {
  try {
    return leaseSchema.parse(JSON.parse(readOptional(path)));
  } catch {
    return undefined;
  }
}

const leaseFolder = (project: Project): string => join(project.state, 'checks');
