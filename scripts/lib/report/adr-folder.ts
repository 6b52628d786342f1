// Where a project keeps its decision records, and how it numbers them.
import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { loadConfig } from '../base/config.ts';
import { badInput } from '../base/errors.ts';
import { isInside, listFolder, readText } from '../base/files.ts';
import type { Project } from '../base/places.mjs';

const DEFAULT_FOLDER = 'docs/decisions';
const PARENTS = ['docs', 'doc', 'documentation', 'docs/architecture', 'doc/architecture', 'architecture', '.'];
const USUAL_NAME = /^(decisions|adrs?|(architecture[-_])?decision[-_]records|architecture[-_]decisions)$/i;
const NUMBERED = /^((?:adr|decision)[-_ ]?)?(\d{1,7})(?!\d)/i;
const DATED = /^(?:19|20)\d\d(-?)[01]\d\1[0-3]\d(?!\d)/;

/** The configured folder, or that of adr-tools, or a usual one that exists. */
export function adrFolder(project: Project): string {
  const { root } = project;
  const pointer = join(root, '.adr-dir');
  const configured = loadConfig(project).adr_folder?.trim();
  const named = configured || (existsSync(pointer) ? readText(pointer).trim().split('\n')[0]?.trim() : undefined);
  const folder = resolve(root, named?.replaceAll('\\', '/') || usualFolder(root));
  const cure = `Name a folder inside the project in ${named && !configured ? pointer : '`adr_folder` of .conclave/config.yaml'}.`;

  const real = realPath(folder);
  if (!isInside(root, real) || relative(root, real).toLowerCase().split(sep).includes('.git')) {
    throw badInput(`The folder for decision records, ${real}, is not among the project's files.`, cure);
  }
  if (existsSync(folder) && !isFolder(folder)) throw badInput(`${folder} is a file.`, cure);
  return folder;
}

export const recordsIn = (folder: string): string[] =>
  listFolder(folder).filter((name) => /\.(md|markdown|adoc|rst|txt)$/i.test(name) && !isFolder(join(folder, name)));

/** The start of the next record's name, in the manner of these: `0008`, `ADR-012`, or a date. */
export function nextPrefix(names: readonly string[], date: string): string {
  const dated = names.map((name) => DATED.exec(name)).findLast(Boolean);
  const numbered = names.flatMap((name) => {
    const [, word = '', digits] = (!DATED.test(name) && NUMBERED.exec(name)) || [];
    return digits ? { word, digits } : [];
  });
  const last = numbered.toSorted((one, other) => Number(one.digits) - Number(other.digits)).at(-1);
  if (last) return last.word + String(Number(last.digits) + 1).padStart(last.digits.length, '0');
  return dated ? date.replaceAll('-', dated[1] ?? '') : '0001';
}

/** Of several, the one with the most records. */
function usualFolder(root: string): string {
  const found = PARENTS.flatMap((parent) =>
    listFolder(join(root, parent)).flatMap((name) => (USUAL_NAME.test(name) ? join(root, parent, name) : [])),
  );
  const fullest = found.filter(isFolder).toSorted((one, other) => recordsIn(other).length - recordsIn(one).length);
  return fullest[0] ?? DEFAULT_FOLDER;
}

const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

/** Follows the links of a path whose end may not exist yet. */
const realPath = (path: string): string =>
  existsSync(path) || dirname(path) === path ? realpathSync(path) : join(realPath(dirname(path)), basename(path));
