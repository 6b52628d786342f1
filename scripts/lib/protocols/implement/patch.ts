import { join } from 'node:path';
import { action, type Flow } from '../../run/flow.ts';
import { writePatch } from '../../workspace/patches.ts';
import { captureTree, overlayTree } from '../../workspace/trees.ts';
import type { Work } from './work.ts';

/** Keeps what the run did to these files in its folder. */
export const savePatch = (name: string, { base }: Work, file: string, paths: string[]): Flow<string> =>
  action(name, async ({ project, folder }) => {
    const changed = await overlayTree(project, base, await captureTree(project), paths);
    await writePatch(project, base, changed, join(folder, file));
    return join(folder, file);
  });
