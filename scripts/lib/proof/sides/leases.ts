// Each check notes who owns its worktrees, so that the next one can clear up after a process that was killed.
import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { listFolder, writeJson } from '../../base/files.ts';
import { readOptional } from '../../base/optional-file.mjs';
import type { Project } from '../../base/places.mjs';
import { slug } from '../../base/text.ts';
import { isAlive, ownIdentity } from '../../process/identity.mjs';
import { endOrphans, exitOnSignals, type ProcessTree } from '../../process/process-tree.ts';
import { discardQuickly, discardWorktrees } from '../../workspace/worktrees.ts';

const processSchema = z.object({ pid: z.number(), started: z.string(), mark: z.string().optional() });
const leaseSchema = z.object({ format: z.literal(1), owner: processSchema, running: processSchema.optional() });

const held = new Set<string>();

export interface Lease {
  /** Names the folder of its worktrees. */
  holder: string;
  /** Removes them. The end of the process does so too. */
  end(): Promise<void>;
}

export function takeLease(project: Project, name: string): Lease {
  clearAbandoned(project);
  const holder = `${slug(name, 40)}-${randomUUID().slice(0, 8)}`;
  const file = leaseFile(project, holder);
  const onExit = (): void => release(project, holder);
  writeJson(file, { format: 1, owner: ownIdentity() });
  held.add(file);
  exitOnSignals();
  process.once('exit', onExit);
  return {
    holder,
    async end() {
      await discardQuickly(project, holder);
      process.off('exit', onExit);
      held.delete(file);
      release(project, holder);
    },
  };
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

export function clearAbandoned(project: Project): void {
  for (const { holder, orphans } of listChecks(project).filter(({ running }) => !running)) {
    if (orphans) endOrphans(orphans);
    release(project, holder);
  }
}

function release(project: Project, holder: string): void {
  discardWorktrees(project, holder);
  rmSync(leaseFile(project, holder), { force: true });
}

function readLease(path: string): z.infer<typeof leaseSchema> | undefined {
  try {
    return leaseSchema.parse(JSON.parse(readOptional(path)));
  } catch {
    return undefined;
  }
}

const leaseFolder = (project: Project): string => join(project.state, 'checks');
const leaseFile = (project: Project, holder: string): string => join(leaseFolder(project), `${holder}.json`);
