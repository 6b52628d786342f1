import { join } from 'node:path';
import { badInput } from '../base/errors.ts';
import { readOptional } from '../base/optional-file.mjs';
import type { Project } from '../base/places.mjs';
import { isSharedExperience } from './capture.ts';
import { editTree, listEntries, MODE } from './entries.ts';
import { unfilter } from './filters.ts';
import { tryGit } from './git.ts';
import { gitFolders } from './layout.ts';
import { openCheckout, type Repository } from './repository.ts';
import { copyIntoStore } from './store-objects.ts';

export async function findCommit(project: Project, checkout: Repository, revision: string): Promise<string> {
  if (!project.git)
    throw badInput(
      `${project.root} is not a git repository, so it has no revision ${revision}.`,
      'Run `git init` and commit.',
    );
  // In two steps, since a suffix would become part of a search such as ":/fix the parser".
  const object = await lookUp(checkout, revision);
  const commit = object && (await lookUp(checkout, `${object}^{commit}`));
  if (commit) return commit;
  if (revision === 'HEAD') throw badInput('This repository has no commits yet.', 'Commit the starting point first.');
  throw badInput(
    `Git knows no commit "${revision}" in ${project.root}.`,
    'Name a branch, tag or commit. A shallow clone may have to fetch it first.',
  );
}

/** A commit's files in the form that capturing a clean checkout of it would give, so that the two compare as equal. */
export async function comparableTree(store: Repository, checkout: Repository, tree: string): Promise<string> {
  const entries = await listEntries(store, tree);
  const edits = await unfilter(store, checkout, entries);
  const grafts = new Map<string, string>();
  for (const [path, { mode, id }] of entries) {
    const isCheckedOut = mode === MODE.submodule && gitFolders(join(checkout.folder, path)) !== undefined;
    if (isCheckedOut || isSharedExperience(path)) edits.set(path, undefined);
    if (isCheckedOut) grafts.set(path, await submoduleTree(store, join(checkout.folder, path), id));
  }
  return editTree(store, tree, edits, grafts);
}

async function submoduleTree(store: Repository, folder: string, commit: string): Promise<string> {
  const submodule = openCheckout(store, folder);
  const tree = await lookUp(submodule, `${commit}^{tree}`);
  if (!tree) throw badInput(`The submodule ${folder} lacks its commit ${commit}.`, 'Run `git fetch` there.');
  await copyIntoStore(store, submodule, tree);
  return comparableTree(store, submodule, tree);
}

export async function lookUp(repository: Repository, name: string): Promise<string | undefined> {
  const { code, stdout } = await repository.attempt(['rev-parse', '-q', '--verify', '--end-of-options', name]);
  return code === 0 && /^\w+\n$/.test(stdout) ? stdout.trim() : undefined;
}

export interface Refs {
  /** Null outside git, and before the first commit. */
  head: string | null;
  /** The files that give another repository the project's branches and tags. */
  files: Record<string, string>;
}

export async function readRefs(project: Project): Promise<Refs> {
  const folders = gitFolders(project.root);
  if (!folders) return { head: null, files: {} };
  const { stdout } = await tryGit(project.root, ['show-ref', '--head'], {
    env: { GIT_DIR: folders.own },
    settings: {},
  });
  const refs = stdout.match(/^\w+ refs\/(heads|tags|remotes)\/.*\n/gm) ?? [];
  const shallow = readOptional(join(folders.common, 'shallow'));
  return {
    head: /^(\w+) HEAD$/m.exec(stdout)?.[1] ?? null,
    files: { 'packed-refs': refs.join(''), ...(shallow && { shallow }) },
  };
}
