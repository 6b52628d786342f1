import { posix } from 'node:path';
import { asText } from '../base/files.ts';
import { distinct } from '../base/lists.ts';
import type { Project } from '../base/places.mjs';
import { changedPaths, listFiles, readFiles } from '../workspace/trees.ts';
import type { Commands } from './choose.ts';

export interface CommandsRequest {
  tree: string;
  /** The tests that have changed since this tree are the reproducer. */
  base?: string;
  /** Where the commands will run; the root by default. */
  folder?: string;
  /** Files or folders of tests that belong to the reproducer, changed or not. */
  testFiles?: string[];
  /** Files or folders that hold no tests, whatever their names. */
  sourceFiles?: string[];
  /** Only the lint and the build are wanted. They need a manifest, so other runners are not loaded. */
  onlyTools?: boolean;
}

export type { Commands };

/** Works out a project's commands from the files in a tree. It runs nothing, and what it gives is the repository's text. */
export async function findCommands(project: Project, request: CommandsRequest): Promise<Commands> {
  const { tree, base = tree, folder = '.', testFiles = [], sourceFiles = [], onlyTools } = request;
  const [{ chooseCommands }, { contains }, { loadRunners }, paths, basePaths, changes] = await Promise.all([
    import('./choose.ts'),
    import('./packages.ts'),
    import('./registry.ts'),
    listFiles(project, tree),
    listFiles(project, base),
    changedPaths(project, base, tree),
  ]);
  const runners = loadRunners(onlyTools ? new Set(paths.map((path) => posix.basename(path))) : undefined);
  const isIn = (given: string[]) => (path: string) => given.some((each) => contains(each, path));
  const named = paths.filter(isIn(testFiles));
  const changed = changes.map(({ path }) => path);
  const written = changes.filter(({ change }) => change !== 'deleted').map(({ path }) => path);
  const candidates = distinct([...written, ...named]).filter((path) => !isIn(sourceFiles)(path));
  const mayBeTests = candidates.filter((path) => /\.(?:[cm]?[jt]sx?|py|go|rs|java|kt|groovy)$/.test(path));

  const manifests = new Set(runners.flatMap((runner) => runner.manifests));
  const read = async (from: string, all: string[], more: string[]): Promise<Map<string, string>> => {
    const files = await readFiles(project, from, [
      ...all.filter((path) => manifests.has(posix.basename(path))),
      ...more,
    ]);
    return new Map([...files].map(([path, bytes]) => [path, asText(bytes)]));
  };
  const [texts, baseTexts] = await Promise.all([
    read(tree, paths, mayBeTests),
    read(
      base,
      basePaths,
      mayBeTests.filter((path) => !named.includes(path)),
    ),
  ]);
  const [now, before] = [
    { paths, texts },
    { paths: basePaths, texts: baseTexts },
  ];
  return chooseCommands(runners, { now, before, changed, candidates, folder });
}
