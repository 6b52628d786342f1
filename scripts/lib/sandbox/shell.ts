import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { isInside } from '../base/files.ts';
import type { Project } from '../base/places.mjs';
import type { Exit, ProcessOptions } from '../process/run.ts';
import { clearedEnvironment, toolchainVariables } from './environment.ts';
import { furnishHome, manifestsAround } from './home.ts';
import { requireSandbox } from './sandbox.ts';
import { confinementTo, type Grant, tempFolderOf } from './worktree.ts';

interface ShellGrant extends Grant {
  /** Whether a setup downloads packages here. The same for all of a worktree's commands. */
  downloads: boolean;
  /** Variables of our own making, which are not cleared. */
  variables?: NodeJS.ProcessEnv;
}

/** Runs a command line in the sandbox, with a HOME of its own and a cleared environment. */
export async function runSandboxed(
  project: Project,
  commandLine: string,
  grant: ShellGrant,
  options: ProcessOptions & { cwd: string; env: NodeJS.ProcessEnv },
): Promise<Exit> {
  const sandbox = await requireSandbox();
  const { worktree, network, variables } = grant;
  const isNew = !existsSync(tempFolderOf(worktree));
  const confinement = await confinementTo(project, grant);
  const uses = manifestsAround(worktree, options.cwd);
  // Only before any code has run, which could leave a symlink for us to write through.
  if (isNew) await furnishHome(confinement.temp, { uses, downloads: grant.downloads, signal: options.signal });
  const downloads = grant.downloads && uses('go.mod');
  const env = {
    ...clearedEnvironment(options.env, network),
    ...toolchainVariables(sandbox.tempInside(confinement.temp), { network, downloads }),
    ...variables,
  };
  return sandbox.run('/bin/sh', ['-c', commandLine], confinement, { ...options, env });
}

/** Where a file is that a sandboxed command knows by this absolute path. */
export function outsideSandbox(worktree: string, path: string): string {
  const isTemporary = process.platform === 'linux' && isInside('/tmp', path) && !isInside(worktree, path);
  return isTemporary ? join(tempFolderOf(worktree), relative('/tmp', path)) : path;
}
