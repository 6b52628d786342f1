// How a CLI is started to edit: by another recipe than it reads by, and in the sandbox unless it has its own.
import { cpSync, existsSync, statSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import type { Exit } from '../process/run.ts';
import { toolchainVariables } from '../sandbox/environment.ts';
import { furnishHome, homeIn, linkIntoHome, manifestsAround, usersOwn } from '../sandbox/home.ts';
import { type RunOptions, requireSandbox } from '../sandbox/sandbox.ts';
import { installationOf } from '../sandbox/toolchain.ts';
import { confinementTo, tempFolderOf } from '../sandbox/worktree.ts';
import { removeFolder } from '../workspace/disk.ts';
import type { CliRecord } from './record.ts';
import type { EditMode, EditRequest } from './seat.ts';

/** These would lead a program past the sandbox's HOME, to folders that it cannot write. */
const INTO_HOME = /^XDG_|^(?:CARGO_HOME|GOPATH|npm_config_cache)$/;

/** The record with its recipe for editing in the place of the one for reading. */
export function asEditor(record: CliRecord, mode: EditMode): CliRecord {
  const { args = [], plain_args = [], own_sandbox, env, files } = record.editing ?? {};
  return {
    ...record,
    read_only_args: [...args, ...(mode === 'self-confined' && own_sandbox ? own_sandbox.args : plain_args)],
    args: record.edit_args ?? record.args,
    // Python's caches would be in the patch, and a CLI's own sandbox lets it write to the temporary folder.
    env: { PYTHONDONTWRITEBYTECODE: '1', TMPDIR: '{scratch}/empty', ...record.env, ...env },
    files: { ...record.files, ...files },
    runs_in: record.edit_args ? 'snapshot' : record.runs_in,
  };
}

interface Start {
  program: string;
  args: string[];
  options: RunOptions;
  scratch: string;
}

/** Runs a seat in the sandbox. It keeps the network and its keys, since it must reach its model. */
export async function runConfined(record: CliRecord, edit: EditRequest, start: Start): Promise<Exit> {
  const { program, args, options, scratch } = start;
  const sandbox = await requireSandbox();
  // An earlier seat may have left a symlink there for us to write through.
  removeFolder(tempFolderOf(edit.worktree));
  const confinement = await confinementTo(edit.project, { ...edit, network: true });
  const uses = manifestsAround(edit.worktree, edit.worktree);
  await furnishHome(confinement.temp, { uses, downloads: false, signal: options.signal });
  const own = ownFolders(record, homeIn(confinement.temp));
  confinement.read.push(...installationOf(program), ...namedFiles(record), ...own.read);
  confinement.write.push(scratch, ...own.write);
  confinement.hide.push(...own.hide);

  const env = {
    ...Object.fromEntries(Object.entries(options.env).filter(([name]) => !INTO_HOME.test(name))),
    ...toolchainVariables(sandbox.tempInside(confinement.temp), { network: true, downloads: false }),
  };
  try {
    return await sandbox.run(program, args, confinement, { ...options, env });
  } finally {
    removeFolder(confinement.temp);
  }
}

/** Puts the CLI's own folders in the sandbox's HOME. A login may be renewed there, so they are the user's real ones. */
function ownFolders({ own_folders, editing }: CliRecord, home: string): Record<'read' | 'write' | 'hide', string[]> {
  const { moved_by, settings = [], history = [] } = editing ?? {};
  const real = (path: string): string => usersOwn(path, moved_by);
  const write = own_folders
    .filter((path) => existsSync(real(path)))
    .flatMap((path) => {
      if (statSync(real(path)).isDirectory()) {
        linkIntoHome(home, path, real(path));
        return real(path);
      }
      // A file is replaced by renaming another onto it, which a mount forbids.
      cpSync(real(path), join(home, path), { dereference: true });
      return [];
    });
  return { write, read: settings.map(real), hide: history.map(real) };
}

/** The script that a record's arguments name, and the file of credentials that one of its keys does. */
function namedFiles({ edit_args = [], headless_args, keys }: CliRecord): string[] {
  const values = Object.entries(process.env).flatMap(([name, value = '']) =>
    keys.includes(name.toLowerCase()) ? value : [],
  );
  const isFile = (path: string): boolean => isAbsolute(path) && existsSync(path) && statSync(path).isFile();
  return [...[...headless_args, ...edit_args].filter(isFile).flatMap(installationOf), ...values.filter(isFile)];
}
