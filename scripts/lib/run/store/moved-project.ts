// A project's state is filed under its path. When the project has moved, its state follows.
import { existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { listFolder, listPaths, writeText } from '../../base/files.ts';
import { folderKey, type Project } from '../../base/places.mjs';

/** Takes over the state that holds this project's runs, if the folder that it was filed under is gone. A copy gets none. */
export function followMove(project: Project): void {
  if (existsSync(project.state)) return;
  const ids = listFolder(join(project.store, 'runs'));
  const holdsOurRuns = (state: string): boolean => ids.some((id) => existsSync(join(state, 'runs', id)));
  const state = ids.length > 0 && listPaths(dirname(project.state)).find(holdsOurRuns);
  if (!state) return;

  const runs = listPaths(join(state, 'runs'));
  const roots = runs.map((run) => rootOf(join(run, 'journal.jsonl')));
  const [oldRoot, newRoot] = [
    roots.find((root) => root && folderKey(root) === basename(state)),
    dirname(project.store),
  ];
  // With no old root left in any journal, an earlier try was cut short just before its last step.
  if (oldRoot ? existsSync(join(oldRoot, '.conclave', 'runs')) : !roots.includes(newRoot)) return;

  const unfinished = runs.filter((run) => !existsSync(join(run, 'result.json')));
  const files = [
    ...['blackboard-root', 'snapshots.json'].map((name) => join(state, name)),
    ...listPaths(join(state, 'worktrees'))
      .flatMap(listPaths)
      .map((folder) => join(folder, '.git/objects/info/alternates')),
    ...unfinished.flatMap((run) => briefsIn(join(project.store, 'runs', basename(run), 'steps'))),
    ...runs.flatMap((run) => [join(run, 'result.json'), join(run, 'journal.jsonl')]),
  ];
  for (const file of files.filter((path) => existsSync(path))) {
    const text = readFileSync(file, 'utf8').replaceAll(basename(state), () => basename(project.state));
    writeText(file, oldRoot ? withRoot(text, oldRoot, newRoot, /\.jsonl?$/.test(file)) : text);
  }
  // A repository can supply the ids of runs, so it must not inherit what the user approved elsewhere.
  rmSync(join(state, 'approvals'), { recursive: true, force: true });
  renameSync(state, project.state);
}

function rootOf(journal: string): string | undefined {
  const written = existsSync(journal) && /"root":("(?:[^"\\]|\\.)*")/.exec(readFileSync(journal, 'utf8'))?.[1];
  return written ? JSON.parse(written) : undefined;
}

const briefsIn = (folder: string): string[] =>
  listPaths(folder).flatMap((path) => (/^brief.*\.md$/.test(basename(path)) ? path : briefsIn(path)));

/** Replaces the path wherever it is not just the start of a longer name. */
function withRoot(text: string, from: string, to: string, json: boolean): string {
  const written = (path: string): string => (json ? JSON.stringify(path).slice(1, -1) : path);
  const [first = '', ...rest] = text.split(written(from));
  return first + rest.map((after) => written(/^(?:[\w-]|\.\w)/.test(after) ? from : to) + after).join('');
}
