import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { action, type Flow } from '../../run/flow.ts';
import { openStore } from '../../workspace/repository.ts';
import { captureTree, overlayTree } from '../../workspace/trees.ts';
import type { Work } from './work.ts';

/** Keeps what the run did to these files in its folder. A diff for reading would lose what is not UTF-8 text. */
export const savePatch = (name: string, { base }: Work, file: string, paths: string[]): Flow<string> =>
  action(name, async ({ project, folder }) => {
    const changed = await overlayTree(project, base, await captureTree(project), paths);
    const patch = await openStore(project).bytes(['diff-tree', '-r', '--binary', base, changed]);
    writeFileSync(join(folder, file), patch, { flush: true });
    return join(folder, file);
  });
