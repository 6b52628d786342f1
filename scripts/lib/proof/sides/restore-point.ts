// Git cannot reset a worktree between turns: it would either keep what a run left among the ignored files, or throw
// away what the setup built there.
import { cpSync, lstatSync, mkdirSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { entryAt, removeFolder } from '../../workspace/disk.ts';

/** A file's stamp changes whenever the file does. A folder's is this. */
const FOLDER = 0;
const SPARES = '.git/spares';

/** A worktree as it stood before its first run. */
export class RestorePoint {
  private readonly stamps: Map<string, number>;
  private readonly spares: string;
  private readonly unwatched: string;
  private readonly volatile: string[];

  /**
   * `volatile` are the files that runs are known to change, of which it keeps spares. In the sandbox no run can change
   * the repository, so that is not watched.
   */
  constructor(
    private readonly worktree: string,
    volatile: readonly string[],
    sandbox = false,
  ) {
    this.unwatched = sandbox ? '.git' : SPARES;
    // Even `git status` writes the index.
    this.volatile = [...volatile, '.git/index'];
    this.stamps = stampsIn(worktree, this.unwatched);
    this.spares = join(worktree, SPARES);
    for (const path of this.volatile.filter((each) => this.isFile(each)))
      copy(join(worktree, path), join(this.spares, path));
  }

  /** The files that have been made or changed since. */
  written(): string[] {
    const now = [...stampsIn(this.worktree, '.git')];
    return now.filter(([path, stamp]) => stamp !== FOLDER && stamp !== this.stamps.get(path)).map(([path]) => path);
  }

  /** Undoes what has happened since. Returns the paths for which it has no spare: if any, start afresh. */
  restore(): string[] {
    const now = stampsIn(this.worktree, this.unwatched);
    const damaged = [...this.stamps.keys()].filter((path) => now.get(path) !== this.stamps.get(path));
    if (damaged.some((path) => !this.isFile(path) || !this.volatile.includes(path))) return damaged;
    for (const path of now.keys()) if (!this.stamps.has(path)) removeFolder(join(this.worktree, path));
    for (const path of damaged) {
      copy(join(this.spares, path), join(this.worktree, path));
      this.stamps.set(path, stampOf(join(this.worktree, path)));
    }
    return [];
  }

  /** Changes a file as if it had always been so, and gives the way back. Both leave it newer than any build. */
  replace(path: string, content: string | undefined): () => void {
    const file = join(this.worktree, path);
    const entry = entryAt(file);
    if (!entry?.isFile() || !this.isFile(path)) return () => {};
    const [original, folder] = [readFileSync(file), realpathSync(dirname(file))];
    const put = (bytes: string | Buffer | undefined): void => {
      // A run may have left a link here, which must not lead the write out of the worktree.
      if (!entryAt(dirname(file)) || realpathSync(dirname(file)) !== folder) return;
      rmSync(file, { force: true, recursive: true });
      this.stamps.delete(path);
      if (bytes === undefined) return;
      writeFileSync(file, bytes, { mode: Number(entry.mode) });
      this.stamps.set(path, stampOf(file));
      if (this.volatile.includes(path)) copy(file, join(this.spares, path));
    };
    put(content);
    return () => put(original);
  }

  private isFile(path: string): boolean {
    return (this.stamps.get(path) ?? FOLDER) !== FOLDER;
  }
}

/** Installed packages are too many to watch, and Cargo's build is too slow to repeat at every turn. */
function stampsIn(
  top: string,
  unwatched: string,
  folder = '',
  stamps = new Map<string, number>(),
): Map<string, number> {
  const entries = readdirSync(`${top}/${folder}`, { withFileTypes: true });
  const holds = (name: string): boolean => entries.some((entry) => entry.name === name);
  if (holds('pyvenv.cfg')) return stamps;
  for (const entry of entries) {
    const path = folder + entry.name;
    if (path === unwatched || (entry.name === 'target' && holds('Cargo.toml'))) continue;
    stamps.set(path, entry.isDirectory() ? FOLDER : stampOf(`${top}/${path}`));
    if (entry.isDirectory() && !folder.endsWith('node_modules/')) stampsIn(top, unwatched, `${path}/`, stamps);
  }
  return stamps;
}

function stampOf(file: string): number {
  const { size, mtimeMs, ctimeMs } = lstatSync(file);
  return size + mtimeMs + ctimeMs;
}

function copy(source: string, target: string): void {
  removeFolder(target);
  mkdirSync(dirname(target), { recursive: true });
  cpSync(source, target, { verbatimSymlinks: true, preserveTimestamps: true });
}
