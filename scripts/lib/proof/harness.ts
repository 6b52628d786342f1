// Finds the parts of a fix that change how tests are run or judged.
import { posix } from 'node:path';
import { distinct } from '../base/lists.ts';
import type { Project } from '../base/places.mjs';
import { listFiles, overlayTree, writeFiles } from '../workspace/trees.ts';
import { findMentions, readEdits } from './edits.ts';
import { IMPORTS } from './rules/declared-tests.ts';
import { type HarnessPart, harnessPart, type Uses, usesInSettings } from './rules/harness.ts';
import { addedLines, type Edit, linesOf } from './rules/hunks.ts';
import { importersOf, moduleName } from './rules/imports.ts';
import { isCode, isProduct, isSettings, isTestPath, isUnder, namedBy } from './rules/paths.ts';

interface Request {
  /** The tree that the edits lead to. */
  tree: string;
  edits: Edit[];
  /** The command, with the package scripts that it runs. */
  commandLine: string;
  folder?: string;
  sourceFiles?: string[];
}

const DATA = /\.(?:json[l5]?|[ct]sv|ya?ml|txt|xml|out)$/;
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
  const expected = await expectedValues(project, tree, edits);
  const parts = edits.flatMap((edit) =>
    expected.includes(edit) ? edit : (harnessPart(edit, usesOf(edit.path)) ?? []),
  );
  const added = parts.flatMap(addedLines).map(({ text }) => text);
  const isBroughtIn = ({ path, before }: Edit): boolean =>
    before === undefined &&
    !parts.some((part) => part.path === path) &&
    !usesOf(path).bySource &&
    added.some((line) => line.includes(posix.parse(path).name));
  return [...parts, ...edits.filter(isBroughtIn)];
}

/** Data that the product never names, and that a test reads beside the product, is what the product is held against. */
async function expectedValues(project: Project, tree: string, edits: Edit[]): Promise<Edit[]> {
  const data = edits.filter(({ path, before, after }) => DATA.test(path) && !isSettings(path) && before && after);
  const namesOf = (path: string): string[] =>
    [posix.parse(path).name, posix.basename(posix.dirname(path))].filter((name) => name !== '.');
  const mentions = await findMentions(
    project,
    tree,
    data.flatMap(({ path }) => namesOf(path)),
  );
  const readers = ({ path }: Edit): string[] =>
    mentions
      .filter((each) => isTestPath(each.path) && each.text.includes(posix.basename(path)))
      .map((each) => each.path);
  const isNamedElsewhere = ({ path }: Edit): boolean =>
    mentions.some(
      (each) =>
        (isProduct(each.path) || isSettings(each.path)) && namesOf(path).some((name) => quotesName(each.text, name)),
    );
  const suspects = data.filter((edit) => readers(edit).length > 0 && !isNamedElsewhere(edit));
  if (suspects.length === 0) return [];
  const modules = new Set((await listFiles(project, tree)).filter(isProduct).map(moduleName));
  const tests = await readEdits(project, tree, tree, distinct(suspects.flatMap(readers)));
  const usesProduct = ({ after }: Edit): boolean =>
    linesOf(after).some((line) => IMPORTS.test(line) && line.split(/[^\w-]+/).some((word) => modules.has(word)));
  return suspects.filter((edit) => tests.some((test) => readers(edit).includes(test.path) && usesProduct(test)));
}

const quotesName = (line: string, name: string): boolean =>
  line
    .split(/['"`/]/)
    .slice(1)
    .some((part) => part === name || part.startsWith(`${name}.`));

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
