import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { ensureDependencies } from '../../launcher/dependencies.mjs';
import { cacheFolder, installRoot, type Project, stateFolder } from '../base/places.mjs';
import { shellWord } from '../base/text.ts';
import { runProcess } from '../process/run.ts';
import { findSandbox } from '../sandbox/sandbox.ts';
import { type DoctorFinding, fault, ok, warning } from './checks.ts';

const GIT_INSTALLS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'brew install git',
  win32: 'winget install Git.Git',
};

/** Hosts start the `node` on the PATH, which need not be this one. */
export const checkNode = (): Promise<DoctorFinding[]> => checkProgram('node', '20', 'nvm install --lts');

export const checkGit = (): Promise<DoctorFinding[]> =>
  checkProgram('git', '2.32', GIT_INSTALLS[process.platform] ?? 'sudo apt install git');

export function checkDependencies(): DoctorFinding[] {
  const holder = ensureDependencies();
  return [ok(holder === installRoot ? `Installed with ${installRoot}` : `In ${holder}`)];
}

export function checkFolders(project: Project): DoctorFinding[] {
  const folders = [
    [project.store, ''],
    [stateFolder(), ', or set XDG_STATE_HOME to another folder'],
    [cacheFolder(), ', or set XDG_CACHE_HOME to another folder'],
  ] as const;
  const faults = folders.flatMap(([folder, otherwise]) => {
    const nearest = nearestExisting(folder);
    if (!statSync(nearest).isDirectory()) return fault(`${nearest} is not a folder.`, `Move it aside${otherwise}.`);
    if (isWritable(nearest)) return [];
    return fault(`${nearest} cannot be written.`, `Run \`chmod u+w ${shellWord(nearest)}\`${otherwise}.`);
  });
  return faults.length > 0 ? faults : [ok('The project, state and cache folders can be written')];
}

export async function checkSandbox(): Promise<DoctorFinding[]> {
  const sandbox = await findSandbox();
  if (!sandbox.ok)
    return [
      warning(
        `${sandbox.reason} A model's commands will need your approval, and only a CLI that confines itself may edit.`,
        sandbox.cure,
      ),
    ];
  const held = `${sandbox.name}: a canary could not read, write or connect outside it`;
  return [ok(sandbox.tested ? held : `${held}. Conclave itself is untested with it`)];
}

async function checkProgram(name: string, least: string, install: string): Promise<DoctorFinding[]> {
  const { code, stdout } = await runProcess(name, ['--version'], { timeoutMs: 30_000 });
  const version = code === 0 ? /\d+(\.\d+)+/.exec(stdout)?.[0] : undefined;
  const cure = `Install ${name} ${least} or later, such as with \`${install}\`.`;
  if (!version) return [fault(`There is no ${name} on the PATH.`, cure)];
  return [
    version.localeCompare(least, 'en', { numeric: true }) < 0 ? fault(`${version} is too old.`, cure) : ok(version),
  ];
}

const nearestExisting = (path: string): string =>
  existsSync(path) || dirname(path) === path ? path : nearestExisting(dirname(path));

function isWritable(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
