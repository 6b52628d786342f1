import type { Project } from '../base/places.mjs';
import { clipped } from './sides/clipped.ts';
import { SetupFailure } from './sides/side.ts';
import { withSides } from './sides/with-sides.ts';
import type { CommandResult, Job } from './types.ts';

/**
 * Runs commands one after another in a throwaway worktree, where each sees what the earlier ones wrote. There is one
 * result a command: if the setup fails, each is `not-started` and holds the setup's output.
 */
export async function runCommands(
  project: Project,
  { tree, commands, ...job }: Job & { tree: string; commands: string[] },
): Promise<CommandResult[]> {
  if (commands.length === 0) return [];
  return withSides(project, job, async (open) => {
    const side = open('worktree');
    try {
      await side.prepare(tree);
    } catch (error) {
      if (!(error instanceof SetupFailure)) throw error;
      const output = `${error.message}\n${clipped(error.run).output}`;
      return commands.map((command) => ({ command, ended: 'not-started', code: null, passed: false, output, ms: 0 }));
    }
    const results: CommandResult[] = [];
    for (const command of commands) {
      job.onProgress?.(`Running ${command}`);
      results.push(clipped(await side.runNext(command)));
    }
    return results;
  });
}
