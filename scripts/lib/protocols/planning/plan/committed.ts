import { ConclaveError } from '../../../base/errors.ts';
import { asText } from '../../../base/files.ts';
import { tryGit } from '../../../workspace/git.ts';
import type { PlanFile } from './file.ts';
import { type Plan, readPlan } from './read.ts';

/** The plan as a commit holds it; undefined if it is not there, or was no plan yet. */
export async function committedPlan({ project, path }: PlanFile, commit: string): Promise<Plan | undefined> {
  try {
    const { code, stdoutBytes } = await tryGit(project.root, ['cat-file', 'blob', `${commit}:${path}`]);
    return code === 0 ? readPlan(asText(stdoutBytes), path) : undefined;
  } catch (error) {
    if (error instanceof ConclaveError) return undefined;
    throw error;
  }
}
