import { join } from 'node:path';
import type { Project } from '../../base/places.mjs';
import { type Exit, runShell } from '../../process/run.ts';
import { runSandboxed } from '../../sandbox/shell.ts';
import type { Carried } from '../dependencies/carry.ts';
import { redirect } from '../dependencies/paths.ts';
import type { Job } from '../types.ts';
import { environmentFor } from './environment.ts';

export const DEFAULT_TIMEOUT_MS = 600_000;
const MAX_OUTPUT_BYTES = 64 * 2 ** 20;
const TRACE = '--trace-sigint';

export interface RunOptions {
  /** Shortens the job's time limit. */
  limitMs?: number;
  /** The command is likely to hang, and should then say where. */
  stack?: boolean;
  /** In the sandbox, only a setup may reach the network and change the installed packages. */
  isSetup?: boolean;
}

/** Runs one of a job's commands in a worktree, in the sandbox if the job says so. */
export function startCommand(
  { project, job, worktree, carried }: { project: Project; job: Job; worktree: string; carried: Carried },
  command: string,
  { limitMs = Infinity, stack, isSetup = false }: RunOptions,
): Promise<Exit> {
  const { folder = '.', timeoutMs = DEFAULT_TIMEOUT_MS, signal, sandbox, setup } = job;
  const commandLine = redirect(command, project.root, worktree);
  const env = environmentFor({ root: project.root, worktree, folder, environments: carried.environments });
  if (stack) env.NODE_OPTIONS = `${env.NODE_OPTIONS ?? ''} ${TRACE}`;
  const limit = { timeoutMs: Math.min(timeoutMs, limitMs), stack };
  const options = { cwd: join(worktree, folder), env, ...limit, signal, keepBytes: MAX_OUTPUT_BYTES };
  if (!sandbox) return runShell(commandLine, options);

  const grant = {
    worktree,
    dependencies: isSetup ? [] : carried.packages,
    programs: carried.interpreters,
    network: isSetup,
    downloads: Boolean(setup),
    variables: stack ? { NODE_OPTIONS: TRACE } : {},
  };
  return runSandboxed(project, commandLine, grant, options);
}
