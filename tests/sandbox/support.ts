import { onTestFinished, vi } from 'vitest';
import { findProject } from '../../scripts/lib/base/places.mjs';
import { runCommands } from '../../scripts/lib/proof/run-commands.ts';
import { captureTree } from '../../scripts/lib/workspace/trees.ts';

/** Runs commands in the sandbox, on the project's working tree and as its user. */
export async function inSandbox(box, commands, { env = {}, ...job } = {}) {
  for (const [name, value] of Object.entries({ ...box.env, ...env })) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
  const project = findProject(box.root);
  const tree = await captureTree(project, box.root);
  return runCommands(project, { holder: 'test', tree, commands, sandbox: true, ...job });
}
