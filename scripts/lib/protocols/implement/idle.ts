import type { Project } from '../../base/places.mjs';
import { layReproducer } from '../../proof/overlay.ts';
import { runCommands } from '../../proof/run-commands.ts';
import type { Job } from '../../proof/types.ts';

/**
 * The commands that pass without the change, and so show nothing about it. They are tried on the base as it was, where
 * a new test of old behaviour is missing, and then with the change's tests, which may extend a file that passed.
 */
export async function idleAmong(
  project: Project,
  { base, tree, commands, ...job }: Job & { base: string; tree: string; commands: string[] },
): Promise<string[]> {
  const passing = async (on: string, tried: string[]): Promise<string[]> =>
    (await runCommands(project, { ...job, tree: on, commands: tried })).flatMap((run) =>
      run.passed ? run.command : [],
    );

  const idle: string[] = [];
  for (const command of await passing(base, commands)) {
    const withTests = await layReproducer(project, { onto: base, from: tree, command });
    idle.push(...(withTests.tree === base ? [command] : await passing(withTests.tree, [command])));
  }
  return idle;
}
