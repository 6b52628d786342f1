// A sandbox has a HOME of its own. Toolchains write their caches there, and find links to what the user has installed.
import { existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, relative } from 'node:path';
import { isInside, writeText } from '../base/files.ts';
import { readOptional } from '../base/optional-file.mjs';
import { copyGoCache } from './go-cache.ts';

/** Folders under HOME, each with the variable that moves it. */
const MOVED_BY: Record<string, string> = {
  '.cargo': 'CARGO_HOME',
  '.rustup': 'RUSTUP_HOME',
  '.pyenv': 'PYENV_ROOT',
  '.cache': 'XDG_CACHE_HOME',
  '.config': 'XDG_CONFIG_HOME',
  '.local/share': 'XDG_DATA_HOME',
  '.local/state': 'XDG_STATE_HOME',
  'go/pkg/mod': 'GOMODCACHE',
  go: 'GOPATH',
};

export const GO_CACHE = '.cache/go-build';
export const GO_MODULES = 'go/pkg/mod';
const TOOLS = `.rustup .pyenv .local/lib .local/share/uv/python .local/share/mise .asdf .tool-versions
  .volta .yarn/berry/cache .cache/node/corepack .cache/ms-playwright .m2/wrapper .m2/toolchains.xml`.split(/\s+/);
/** Downloaded packages, each with the manifest of the projects that use them. */
const PACKAGES: Record<string, string> = {
  '.cargo/registry': 'Cargo.toml',
  '.cargo/git': 'Cargo.toml',
  '.m2/repository': 'pom.xml',
};

/** Settings that say where tools and packages come from, each with the parts of it that do. Logins stand in the others. */
const REGISTRY_SETTINGS: Record<string, RegExp> = {
  '.npmrc': /^(?:(?:@[\w.-]+:)?registry|cafile|(?:https-|no)?proxy)\s*=.*/gm,
  '.config/pip/pip.conf': /^(?:\[\w+\]|(?:(?:extra-)?index-url|cert|proxy|trusted-host)\s*=.*)/gm,
  '.config/go/env': /^GO(?:PROXY|SUMDB|NOSUMDB|PRIVATE|FLAGS|TOOLCHAIN)=.*/gm,
  '.cargo/config.toml': /^(?:\[[^[].*\]|(?:replace-with|registry|index|cainfo|proxy)\s*=.*)/gm,
  '.config/mise/config.toml': /^\[tools\][^[]*/gm,
  '.m2/settings.xml': /<settings[^>]*>|<mirrors>[\s\S]*?<\/mirrors>|<\/settings>/g,
};

/** The user's toolchains and packages, which the links in a sandbox's HOME lead to. */
export const installedForUser = (): string[] =>
  [...TOOLS, ...Object.keys(PACKAGES), GO_MODULES].map((path) => usersOwn(path));

export const homeIn = (temp: string): string => join(temp, 'home');

/** Tells whether there is a manifest of a given name in a worktree's folder, or above it. */
export const manifestsAround =
  (worktree: string, folder: string) =>
  (manifest: string): boolean =>
    existsSync(join(folder, manifest)) ||
    (isInside(worktree, dirname(folder)) && manifestsAround(worktree, dirname(folder))(manifest));

interface Needs {
  uses(manifest: string): boolean;
  /** A setup will add packages, so the user's folders of them cannot just be linked. */
  downloads: boolean;
  signal?: AbortSignal;
}

export async function furnishHome(temp: string, { uses, downloads, signal }: Needs): Promise<void> {
  const home = homeIn(temp);
  mkdirSync(home, { recursive: true });
  for (const path of [...TOOLS, ...Object.keys(PACKAGES)].filter((each) => existsSync(usersOwn(each)))) {
    const manifest = PACKAGES[path];
    if (downloads && manifest && uses(manifest)) linkFiles(usersOwn(path), join(home, path));
    else linkIntoHome(home, path, usersOwn(path));
  }
  for (const [path, wanted] of Object.entries(REGISTRY_SETTINGS)) {
    const parts = readOptional(usersOwn(path)).match(wanted);
    if (parts) writeText(join(home, path), `${withoutLogins(parts.join('\n'))}\n`);
  }
  if (uses('go.mod')) await copyGoCache(join(home, GO_CACHE), signal);
}

export function linkIntoHome(home: string, path: string, target: string): void {
  mkdirSync(dirname(join(home, path)), { recursive: true });
  symlinkSync(target, join(home, path));
}

/** Where the user keeps what is by default at this path under HOME. */
export function usersOwn(path: string, movedBy: Record<string, string> = {}): string {
  for (const [folder, variable] of Object.entries({ ...movedBy, ...MOVED_BY })) {
    const moved = process.env[variable]?.split(delimiter)[0];
    if (moved && isInside(folder, path)) return join(moved, relative(folder, path));
  }
  return join(homedir(), path);
}

/** Real folders with links for files, so that a download can be put among them. An unpacked crate is linked whole. */
function linkFiles(source: string, target: string): void {
  mkdirSync(target, { recursive: true });
  for (const entry of readdirSync(source, { withFileTypes: true })) {
    const [from, to] = [join(source, entry.name), join(target, entry.name)];
    if (entry.isDirectory() && !existsSync(join(from, '.cargo-ok'))) linkFiles(from, to);
    else symlinkSync(from, to);
  }
}

export const withoutLogins = (text: string): string => text.replace(/(?<=:\/\/)[^/\s]*@/g, '');
