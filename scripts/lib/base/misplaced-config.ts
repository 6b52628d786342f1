// A list of seats in a file that we do not read would let a denied seat see the code, so such a file stops the command.
import { realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { badInput } from './errors.ts';
import { listFolder, readText } from './files.ts';
import { distinct } from './lists.ts';
import { shellWord } from './text.ts';

const MAX_BYTES = 2 ** 20;
/** Where people keep the settings of other tools, under their home or in a project. */
const SETTINGS_FOLDERS = ['.', '.config', '.claude', '.github', 'config'];
const SYSTEM_SETTINGS_FOLDERS = ['Library/Application Support', 'AppData/Roaming'];
/** `.conclave`, `Conclave`, `.conclaverc`, `.concalve`, `config.yml`, `settings.json` and the like. */
const NEAR_NAME = /^\W?(co[nm]?[cf]|settings)|clave/i;
const SETTINGS_NAME = /^\.?[^.]+$|\.(ya?ml|ymal|json[c5]?|toml|ini|conf|cfg|txt)\s*$/i;
const SET_ASIDE = /\b(examples?|samples?|template|old|bak|backup|disabled)\b|~$/i;
const SEAT_LIST = /(?:^[ \t-]*|[{,] ?)["']?(?:allow|den[yi])[a-z]*[ _-]?seats?["']?\s*[:=]/im;
const ANY_SETTING = /^[^#\n]*\w/m;

interface Places {
  userFile: string;
  projectFile: string;
  /** The files that count. */
  read: string[];
  projectFolders: string[];
}

export function refuseMisplacedConfig({ userFile, projectFile, read, projectFolders }: Places): void {
  const within = (folders: string[], names: string[]): string[] =>
    folders.flatMap((folder) => names.map((name) => join(folder, name)));
  const userFolders = within([homedir()], [...SETTINGS_FOLDERS, ...SYSTEM_SETTINGS_FOLDERS]);
  // A user who keeps a config under XDG_CONFIG_HOME has chosen that one over the usual one.
  const overridden = read.includes(userFile) ? [join(homedir(), '.config/conclave/config.yaml')] : [];
  const known = [...read, ...overridden].map(realPath);
  const searches = [
    { rightFile: projectFile, folders: within(projectFolders, SETTINGS_FOLDERS) },
    { rightFile: userFile, folders: [dirname(dirname(userFile)), ...userFolders] },
  ];
  for (const { rightFile, folders } of searches) {
    const misplaced = distinct(folders)
      .flatMap(nearMisses)
      .find(
        (file) => !known.includes(realPath(file)) && holds(file, isBeside(file, rightFile) ? ANY_SETTING : SEAT_LIST),
      );
    if (!misplaced) continue;
    const cure = read.includes(rightFile)
      ? `Move its settings into ${rightFile}, and remove it.`
      : `Move it: mkdir -p ${shellWord(dirname(rightFile))} && mv ${shellWord(misplaced)} ${shellWord(rightFile)}`;
    throw badInput(`${misplaced} looks like a config, but Conclave does not read it.`, cure);
  }
}

/** The entries of a folder that are named like ours or like a config, and what such a folder of ours holds. */
function nearMisses(folder: string): string[] {
  const entries = entriesOf(folder).filter((path) => NEAR_NAME.test(basename(path)));
  const ours = entries.filter((path) => !/^\W?(conf|settings)/i.test(basename(path)));
  const inside = ours.flatMap((path) => ['.', 'seats', 'config'].flatMap((name) => entriesOf(join(path, name))));
  return [...entries, ...inside].filter((path) => SETTINGS_NAME.test(basename(path)));
}

function entriesOf(folder: string): string[] {
  const names = orElse(() => listFolder(folder), []);
  return names.filter((name) => !SET_ASIDE.test(name)).map((name) => join(folder, name));
}

/** Next to the right file, a config is ours whatever it sets. Elsewhere only a list of seats shows that. */
const isBeside = (path: string, rightFile: string): boolean =>
  dirname(path) === dirname(rightFile) && /^\.?config\b/i.test(basename(path));

const holds = (path: string, pattern: RegExp): boolean =>
  orElse(() => statSync(path).isFile() && pattern.test(readText(path, MAX_BYTES)), false);

/** The native call gives the name's own case, where the disk ignores case. */
const realPath = (path: string): string => orElse(() => realpathSync.native(path), path);

/** These are other programs' files too, so one that cannot be read is not our fault to report. */
function orElse<T>(work: () => T, fallback: T): T {
  try {
    return work();
  } catch {
    return fallback;
  }
}
