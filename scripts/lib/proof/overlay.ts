// Tells a change's reproducer from its fix, and lays the reproducer over another tree.
import { posix } from 'node:path';
import { distinct } from '../base/lists.ts';
import type { Project } from '../base/places.mjs';
import { ancestors } from '../workspace/paths.ts';
import { type ChangedPath, changedPaths, listFiles, overlayTree, writeFiles } from '../workspace/trees.ts';
import { withRelativePaths } from './dependencies/paths.ts';
import { findMentions, readBoth, readEdits } from './edits.ts';
import { holdsNoTest, importersOf, isSourceAfterAll, moduleName } from './rules/imports.ts';
import { runsScripts, scriptsOf, scriptsRunBy, withScripts } from './rules/package-scripts.ts';
import { isCheckScript, isLockFile, isTestPath, isUnder, mayBeSource, namedBy } from './rules/paths.ts';
import { graftTests, hasTestModule } from './rules/rust-tests.ts';
import type { Frozen } from './types.ts';

interface Request {
  /** The tree to lay the reproducer over. */
  onto: string;
  /** The tree that holds it. */
  from: string;
  command: string;
  folder?: string;
  testFiles?: string[];
  sourceFiles?: string[];
}

export interface Overlay {
  tree: string;
  /** All that was laid over, whole or in part. */
  paths: string[];
  /** The command with relative paths, and the package scripts that it runs. */
  commandLine: string;
  /** The package scripts that the command runs and that differ, which were laid over too. */
  scripts: string[];
  /** The changes that were not laid over whole. */
  rest: ChangedPath[];
  /** Those of them that the command names. */
  namedSource: string[];
}

export async function layReproducer(project: Project, request: Request): Promise<Overlay> {
  const { onto, from, folder = '.', testFiles = [], sourceFiles = [] } = request;
  const changes = await changedPaths(project, onto, from);
  const command = withRelativePaths(request.command, project.root, folder);
  const scripts = await compareScripts(project, { ...request, command }, changes);
  const commandLine = [command, ...scripts.bodies].join(' && ');
  const isNamed = namedBy(commandLine, folder);
  const unnamed = changes.filter(({ path }) => !isNamed(path));
  const misnamed = [
    ...(await sourceAmong(
      project,
      onto,
      from,
      unnamed.filter(({ change }) => change !== 'added').map(({ path }) => path),
    )),
    ...(await sourceAmong(
      project,
      from,
      from,
      unnamed.filter(({ change }) => change === 'added').map(({ path }) => path),
    )),
  ];
  const isInNewFolder = await newFolderNamed(project, onto, changes, isNamed);
  const isWhole = ({ path, change }: ChangedPath): boolean =>
    !sourceFiles.some((given) => isUnder(given, path)) &&
    ((isTestPath(path) && !misnamed.includes(path)) ||
      (isCheckScript(path) && isNamed(path)) ||
      testFiles.some((given) => isUnder(given, path)) ||
      (change === 'added' && (isNamed(path) || isInNewFolder(path))));

  const whole = changes.filter(isWhole).map(({ path }) => path);
  const rest = changes.filter((change) => !isWhole(change));
  const modified = rest.filter(({ change }) => change === 'modified').map(({ path }) => path);
  const parts = new Map([...(await graftRust(project, onto, from, modified)), ...scripts.manifests]);
  return {
    tree: await writeFiles(project, await overlayTree(project, onto, from, whole), parts),
    paths: distinct([...whole, ...parts.keys()]).sort(),
    commandLine,
    scripts: scripts.changed,
    rest,
    namedSource: modified.filter(isNamed),
  };
}

/** Those of these files that are only named like tests, going by their texts in both trees and their use in the first. */
export async function sourceAmong(project: Project, tree: string, other: string, paths: string[]): Promise<string[]> {
  const suspects = (await readEdits(project, tree, other, paths.filter(mayBeSource))).filter(holdsNoTest);
  const mentions = await findMentions(
    project,
    tree,
    suspects.map(({ path }) => moduleName(path)),
  );
  return suspects.filter((edit) => isSourceAfterAll(edit, importersOf(edit.path, mentions))).map(({ path }) => path);
}

/** The reproducer in `tree`, told from whatever else has changed since `base`. */
export async function freezeReproducer(
  project: Project,
  { base, tree, repro, ...rest }: { base: string; tree: string; repro: string; folder?: string; testFiles?: string[] },
): Promise<Frozen> {
  const { folder = '.', testFiles = [] } = rest;
  const laid = await layReproducer(project, { onto: base, from: tree, command: repro, ...rest });
  const isNamed = namedBy(withRelativePaths(repro, project.root, folder), folder);
  const namedTests = (await listFiles(project, tree)).filter(
    (path) => isNamed(path) && (isTestPath(path) || isCheckScript(path)),
  );
  // A manifest is no part of it: frozen, it would undo a fix there.
  const paths = laid.paths.filter((path) => isTestPath(path) || posix.basename(path) !== 'package.json');
  return { tree: laid.tree, paths: distinct([...paths, ...namedTests, ...testFiles]) };
}

/** Of a Rust source file only the tests are frozen, since the fix may lie in the same file. */
export async function layFrozen(project: Project, onto: string, frozen: Frozen | undefined): Promise<string> {
  if (!frozen) return onto;
  const rust = frozen.paths.filter((path) => path.endsWith('.rs') && !isTestPath(path));
  const [own, given] = await readBoth(project, onto, frozen.tree, rust);
  const mixed = rust.filter((path) => own.has(path) && hasTestModule(given.get(path) ?? ''));
  const whole = frozen.paths.filter((path) => !mixed.includes(path));
  const tree = await overlayTree(project, onto, frozen.tree, whole);
  return writeFiles(project, tree, await graftRust(project, onto, frozen.tree, mixed));
}

/** A lock file that Cargo or Go has just made says nothing, since those install on each side by themselves. */
export const changedLockFiles = (changes: ChangedPath[]): string[] =>
  changes
    .filter(({ path, change }) => isLockFile(path) && !(change === 'added' && /(?:Cargo\.lock|go\.sum)$/.test(path)))
    .map(({ path }) => path);

async function graftRust(project: Project, onto: string, from: string, paths: string[]): Promise<Map<string, string>> {
  const rust = paths.filter((path) => path.endsWith('.rs'));
  const [own, given] = await readBoth(project, onto, from, rust);
  const grafted = [...own].map(([path, source]) => [path, graftTests(source, given.get(path) ?? '')] as const);
  return new Map(grafted.filter(([path, source]) => source !== own.get(path)));
}

/** A script that the command runs is part of the reproducer. One that only `from` has is left for the run to miss. */
async function compareScripts(
  project: Project,
  { onto, from, command, folder = '.' }: Request,
  changes: ChangedPath[],
) {
  const found = { bodies: [] as string[], changed: [] as string[], manifests: new Map<string, string>() };
  if (!runsScripts(command)) return found;
  const nearby = ['.', ...ancestors(folder), folder].map((each) => posix.join(each, 'package.json'));
  const edited = changes.map(({ path }) => path).filter((path) => posix.basename(path) === 'package.json');
  const [own, given] = await readBoth(project, onto, from, distinct([...nearby, ...edited]));
  for (const [path, manifest] of own) {
    const [old, now] = [scriptsOf(manifest), scriptsOf(given.get(path))];
    const [ran, runs] = [scriptsRunBy(command, old), scriptsRunBy(command, now)];
    const differing = distinct([...ran.keys(), ...runs.keys()]).filter((name) => old.get(name) !== now.get(name));
    found.bodies.push(...runs.values());
    if (ran.size === 0 || runs.size === 0 || differing.length === 0) continue;
    found.changed.push(...differing);
    found.manifests.set(path, withScripts(manifest, new Map(differing.map((name) => [name, now.get(name)]))));
  }
  return found;
}

/** A folder that the command names counts only if the other tree has nothing in it, or new source would come along. */
async function newFolderNamed(
  project: Project,
  onto: string,
  changes: ChangedPath[],
  isNamed: (path: string) => boolean,
) {
  const added = changes.filter(({ change }) => change === 'added');
  const named = distinct(added.flatMap(({ path }) => ancestors(path))).filter(isNamed);
  const files = named.length > 0 ? await listFiles(project, onto) : [];
  const fresh = named.filter((folder) => !files.some((path) => isUnder(folder, path)));
  return (path: string): boolean => fresh.some((folder) => isUnder(folder, path));
}
