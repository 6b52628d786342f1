// A repository's files, read and written directly: each `git init` or `git rev-parse` would cost a process.
import { existsSync, mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { writeText } from '../base/files.ts';
import { readOptional } from '../base/optional-file.mjs';
import type { GitSettings } from './git.ts';

interface GitFolders {
  /** Holds this working tree's HEAD and index. */
  own: string;
  /** Holds the objects, refs and config, which linked worktrees share. */
  common: string;
}

/** Undefined unless the folder is the top of a working tree. */
export function gitFolders(top: string): GitFolders | undefined {
  const dotGit = join(top, '.git');
  const pointer = readOptional(dotGit).replace('gitdir:', '').trim();
  const own = pointer ? resolve(top, pointer) : dotGit;
  if (!existsSync(join(own, 'HEAD'))) return undefined;
  return { own, common: resolve(own, readOptional(join(own, 'commondir')).trim()) };
}

export function isPartialClone(top: string): boolean {
  const common = gitFolders(top)?.common;
  return common !== undefined && /^\s*(?:promisor|partialclone)\s*=/im.test(readOptional(join(common, 'config')));
}

interface Layout {
  /** The git folder whose objects the new repository reads as its own. */
  borrowsFrom: string | undefined;
  config?: GitSettings;
  files?: Record<string, string | Buffer>;
}

/** Makes a repository, or brings one up to date. */
export function layOutRepository(gitFolder: string, { borrowsFrom, config, files }: Layout): void {
  const sha256 = borrowsFrom && /^\s*objectformat\s*=\s*"?sha256/im.test(readOptional(join(borrowsFrom, 'config')));
  const format: GitSettings = sha256
    ? { 'core.repositoryFormatVersion': '1', 'extensions.objectFormat': 'sha256' }
    : {};
  const contents = {
    config: configFile({ 'core.repositoryFormatVersion': '0', ...format, ...config }),
    'objects/info/alternates': borrowsFrom ? `${join(borrowsFrom, 'objects')}\n` : '',
    HEAD: 'ref: refs/heads/main\n',
    ...files,
  };
  for (const folder of ['refs', 'objects/pack']) mkdirSync(join(gitFolder, folder), { recursive: true });
  for (const [name, content] of Object.entries(contents)) {
    if (readOptional(join(gitFolder, name)) !== content) writeText(join(gitFolder, name), content);
  }
}

function configFile(config: GitSettings): string {
  const sections = Object.entries(config).map(([key, value]) => {
    const [section, name] = key.split('.');
    return `[${section}]\n\t${name} = "${value.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"\n`;
  });
  return sections.join('');
}
