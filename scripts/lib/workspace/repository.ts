import { randomUUID } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { readOptional } from '../base/optional-file.mjs';
import type { Project } from '../base/places.mjs';
import type { Exit } from '../process/run.ts';
import { type GitOptions, type GitSettings, git, gitBytes, readSettings, tryGit } from './git.ts';
import { gitFolders, layOutRepository } from './layout.ts';

const PLAIN_INDEX: GitSettings = {
  'core.ignoreStat': 'false',
  'core.sparseCheckout': 'false',
  'core.splitIndex': 'false',
  'core.untrackedCache': 'false',
  'index.sparse': 'false',
  'checkout.workers': '0',
};

const NO_USER_CONFIG = { GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };

/** These read no file's content, so no filter can start, and they need not wait for the settings that name the filters. */
const READS_NO_CONTENT = new Set(['ls-files', 'merge-base', 'pack-objects', 'rev-list', 'rev-parse', 'diff-tree']);

const NO_SETTINGS = async (): Promise<GitSettings> => ({});

/** Git, bound to one repository and working tree. */
export class Repository {
  constructor(
    readonly folder: string,
    readonly gitFolder: string,
    /** Reading them costs a process, which is started when they are first wanted. */
    readonly settings: () => Promise<GitSettings>,
    readonly env: NodeJS.ProcessEnv,
  ) {}

  async text(args: readonly string[], input?: string | Buffer): Promise<string> {
    return git(this.folder, args, await this.options(args, input));
  }

  async bytes(args: readonly string[], input?: string | Buffer): Promise<Buffer> {
    return gitBytes(this.folder, args, await this.options(args, input));
  }

  async attempt(args: readonly string[], input?: string): Promise<Exit> {
    return tryGit(this.folder, args, await this.options(args, input));
  }

  with(env: NodeJS.ProcessEnv): Repository {
    return new Repository(this.folder, this.gitFolder, this.settings, { ...this.env, ...env });
  }

  private async options([command = '', ...flags]: readonly string[], input?: string | Buffer): Promise<GitOptions> {
    const env = { GIT_DIR: this.gitFolder, GIT_WORK_TREE: this.folder, ...this.env };
    const harmless = READS_NO_CONTENT.has(command)
      ? !flags.some((flag) => /^(-m|--modified)$/.test(flag))
      : command === 'diff-index' && flags.includes('--cached');
    return { input, env, settings: harmless ? {} : await this.settings(), config: PLAIN_INDEX };
  }
}

/** Our own object store for a project. It borrows the user's objects, and holds every tree that we make. */
export function openStore(project: Project): Repository {
  const gitFolder = join(project.state, 'store.git');
  layOutRepository(gitFolder, { borrowsFrom: gitFolders(project.root)?.common });
  return ownRepository(gitFolder, gitFolder);
}

/** A repository whose config we wrote, so that there is none to read or distrust. */
export const ownRepository = (folder: string, gitFolder = join(folder, '.git')): Repository =>
  new Repository(folder, gitFolder, NO_SETTINGS, NO_USER_CONFIG);

/** A working tree under its own settings and ignore rules. New objects go to the store, and never into its repository. */
export function openCheckout(store: Repository, folder: string): Repository {
  const folders = gitFolders(folder);
  if (!folders) return ownRepository(folder, store.gitFolder);
  const env = {
    GIT_OBJECT_DIRECTORY: join(store.gitFolder, 'objects'),
    // Quoted, since this is a list and a path may hold its separator.
    GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(join(folders.common, 'objects')),
  };
  return new Repository(folder, folders.own, settingsOf(folder, folders.own), env);
}

export function settingsOf(folder: string, gitFolder: string): () => Promise<GitSettings> {
  let settings: Promise<GitSettings> | undefined;
  const read = async (): Promise<GitSettings> => {
    const known = laidOut.get(gitFolder);
    return known && known.config === configOf(folder) ? known.settings : readSettings(folder, { GIT_DIR: gitFolder });
  };
  return () => (settings ??= read());
}

const laidOut = new Map<string, { config: string; settings: GitSettings }>();

/** While a worktree's config and attributes are as we wrote them, no filter can start, so the project's settings will do. */
export function inheritSettings(folder: string, settings: GitSettings): void {
  laidOut.set(join(folder, '.git'), { config: configOf(folder), settings });
}

const configOf = (folder: string): string =>
  ['config', 'info/attributes']
    .map((name) => readOptional(join(gitFolders(folder)?.common ?? folder, name)))
    .join('\0');

/** Lends a path for a file or folder, and removes whatever is there afterwards. */
export async function withScratch<T>(store: Repository, work: (path: string) => Promise<T>): Promise<T> {
  const folder = join(store.gitFolder, 'scratch');
  mkdirSync(folder, { recursive: true });
  const path = join(folder, randomUUID());
  try {
    return await work(path);
  } finally {
    rmSync(path, { recursive: true, force: true });
  }
}

/** Keeps the index's time, by which git knows the files that may have changed within the second it was written. */
export function copyIndex(from: string, to: string): void {
  if (!existsSync(from)) return;
  const written = Math.floor(statSync(from).mtimeMs / 1000);
  copyFileSync(from, to);
  utimesSync(to, written, written);
}
