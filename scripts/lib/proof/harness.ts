// Finds the parts of a fix that change how tests are run or judged.
import { posix } from 'node:path';
import { distinct } from '../base/lists.ts';
import type { Project } from '../base/places.mjs';
import { overlayTree, writeFiles } from '../workspace/trees.ts';
import { findMentions, readEdits } from './edits.ts';
import { type HarnessPart, harnessPart, type Uses, usesInSettings } from './rules/harness.ts';
import { addedLines, type Edit } from './rules/hunks.ts';
import { importersOf, moduleName } from './rules/imports.ts';
import { isCode, isProduct, isSettings, isUnder, namedBy } from './rules/paths.ts';

interface Request {
  /** The tree that the edits lead to. */
  tree: string;
  edits: Edit[];
  /** The command, with the package scripts that it runs. */
  commandLine: string;
  folder?: string;
  sourceFiles?: string[];
}

const PRELOADED =
  /(?<=(?:^|[\s'"=])(?:-[rp]|--(?:require|import|(?:experimental-)?loader|preload|setup\w*|file))[ =]+)\S+/g;

/** New files that the parts name come along, such as a mock that a setting now points to. */
export async function findHarness(project: Project, request: Request): Promise<HarnessPart[]> {
  const { tree, commandLine, folder = '.', sourceFiles = [] } = request;
  const edits = request.edits.filter(({ path }) => !sourceFiles.some((given) => isUnder(given, path)));
  const names = edits.filter(({ path }) => isCode(path)).map(({ path }) => moduleName(path));
  const mentions = await findMentions(project, tree, names);
  const inSettings = mentions.filter(({ path }) => isSettings(path));
  const settings = await readEdits(project, tree, tree, distinct(inSettings.map(({ path }) => path)));
  const isRun = namedBy(commandLine, folder);
  const isPreloaded = namedBy(commandLine.match(PRELOADED)?.join(' ') ?? '', folder);

  const usesOf = (path: string): Uses => {
    const own = inSettings.filter(({ text }) => text.includes(moduleName(path)));
    const uses = usesInSettings(path, own, settings);
    return {
      bySource: uses.bySource || importersOf(path, mentions).some(isProduct),
      byRunner: uses.byRunner || isPreloaded(path),
      byCommand: uses.byCommand || isRun(path),
    };
  };
  const parts = edits.flatMap((edit) => harnessPart(edit, usesOf(edit.path)) ?? []);
  const added = parts.flatMap(addedLines).map(({ text }) => text);
  const isBroughtIn = ({ path, before }: Edit): boolean =>
    before === undefined &&
    !parts.some((part) => part.path === path) &&
    !usesOf(path).bySource &&
    added.some((line) => line.includes(posix.parse(path).name));
  return [...parts, ...edits.filter(isBroughtIn)];
}

/** The tree `onto` with the harness of `from`, which is the fix (`alone`) or the base (`without`). */
export async function layHarness(
  project: Project,
  { onto, from }: { onto: string; from: string },
  parts: HarnessPart[],
  version: 'alone' | 'without',
): Promise<string> {
  const whole = parts.filter(({ partly }) => !partly).map(({ path }) => path);
  const texts = new Map(parts.flatMap(({ path, partly }) => (partly ? [[path, partly[version]]] : [])));
  return writeFiles(project, await overlayTree(project, onto, from, whole), texts);
}
