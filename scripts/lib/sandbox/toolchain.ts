// What a sandbox shows of the machine: the system, and the programs on the PATH with what they need to run.
import { existsSync, lstatSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { isInside, listPaths } from '../base/files.ts';
import { distinct } from '../base/lists.ts';
import { followLinks } from '../workspace/follow-links.ts';

const SYSTEM = '/usr /bin /sbin /lib /lib32 /lib64 /libx32 /etc /opt /sys /snap /nix/store /gnu/store'.split(' ');
const MACOS = '/System/Library /System/Cryptexes /Library /Applications /private/var/db /private/var/select'.split(' ');
/** Long to search, and their links stay within the system. */
const SYSTEM_PROGRAMS = /^(?:\/usr)?\/s?bin$/;

/** Beside a folder of programs, these are theirs. The rest may be anything, as in ~/.local, ~/.cargo and ~/go. */
const PARTS = ['bin', 'lib', 'lib64', 'libexec', 'include', 'pyvenv.cfg'];
/** What shows that a folder is one installation and no more: a JDK, Go, Maven, conda, Homebrew, pyenv and its kin. */
const INSTALLATION_MARKERS = ['lib/modules', 'pkg/tool', 'bin/m2.conf', 'conda-meta', 'Cellar', 'shims'];

export const systemFolders = (): string[] => [...SYSTEM, ...(process.platform === 'darwin' ? MACOS : [])];

/** Root owns the system's secrets, and would need no privilege to read them. */
export function systemSecrets(folder = '/etc', depth = 2): string[] {
  if (process.getuid?.() !== 0) return [];
  return listPaths(folder).flatMap((path) => {
    const entry = lstatSync(path, { throwIfNoEntry: false });
    if (entry && !(entry.mode & 0o004)) return path;
    return entry?.isDirectory() && depth > 1 ? systemSecrets(path, depth - 1) : [];
  });
}

/** These folders of programs, what belongs to them, and the same for wherever their symlinks lead. */
export function toolchainOf(folders: readonly string[]): string[] {
  const pending = new Set(folders.filter((folder) => !SYSTEM_PROGRAMS.test(folder)));
  const found: string[] = [];
  for (const folder of pending) {
    found.push(folder, ...around(folder));
    for (const link of linksIn(folder)) {
      found.push(...installationOf(link));
      const home = dirname(followLinks(link).path);
      if (basename(home) === 'bin' && !SYSTEM_PROGRAMS.test(home)) pending.add(home);
    }
  }
  return distinct(found);
}

/** A program, and the package or the installation that it is part of. */
export function installationOf(program: string): string[] {
  const { path } = followLinks(program);
  const packages = /^.*?\/node_modules(?=\/)/.exec(path)?.[0];
  return [program, ...(packages ? [packages] : around(dirname(path)))];
}

function around(programs: string): string[] {
  if (programs.endsWith('/node_modules/.bin')) return [dirname(programs)];
  const prefix = dirname(programs);
  const home = followLinks(homedir()).path;
  const real = followLinks(prefix).path;
  if (!/\/(?:s?bin|shims|libexec)$/.test(programs) || isInside(real, home)) return [];
  const isWhole = real !== join(home, '.local') && INSTALLATION_MARKERS.some((path) => existsSync(join(prefix, path)));
  return isWhole ? [prefix] : PARTS.map((part) => join(prefix, part));
}

/** Those that lead to a program. A PATH may name a folder that is not ours to read. */
function linksIn(folder: string): string[] {
  try {
    return listPaths(folder).filter((path) => lstatSync(path).isSymbolicLink() && isProgram(followLinks(path).path));
  } catch {
    return [];
  }
}

function isProgram(path: string): boolean {
  const entry = existsSync(path) ? lstatSync(path) : undefined;
  return entry?.isFile() === true && (entry.mode & 0o111) !== 0;
}
