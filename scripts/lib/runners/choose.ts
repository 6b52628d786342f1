// Which packages a change concerns, and one command of each kind for them all.
import { distinct, distinctBy } from '../base/lists.ts';
import { shellWord } from '../base/text.ts';
import { someOf } from '../report/gist.ts';
import { ancestors } from '../workspace/paths.ts';
import { type ChangedFile, callFor, checkLines, reproLine, suiteLine } from './command-lines.ts';
import { contains, type Files, findPackages, from, isOurs, type Package, placeOf } from './packages.ts';
import type { Runner } from './registry.ts';

type Kind = 'repro' | 'suite' | 'lint' | 'build';

export interface Commands extends Record<Kind, string | null> {
  /** One sentence for each command that is null. */
  reasons: Partial<Record<Kind, string>>;
  /** The files that the reproducer was chosen for. */
  tests: string[];
}

interface Change {
  now: Files;
  before: Files;
  changed: string[];
  /** The files that may belong to the reproducer. */
  candidates: string[];
  folder: string;
}

/** A command, and the folder that it belongs in. */
type Line = [folder: string, command: string];

/** What tests read or import, and what an unknown runner may take for a test. */
const NEAR_TESTS =
  /(?:^|\/)(?:tests?|specs?|fixtures?|test[-_]?data|__(?:tests|fixtures|snapshots)__)\/|\.(?:test|spec)\.\w+$|(?:^|\/)test\.\w+$|\.(?:snap|golden)$/;
const ASIDE = /(?:^|\/)(?:examples?|samples?|demos?|docs?|templates?|bench(?:marks?)?|fuzz|tests?)\//;

export function chooseCommands(runners: Runner[], change: Change): Commands {
  const { now, before, folder } = change;
  const packages = findPackages(now, runners);
  const onBase = change.changed.length > 0 ? findPackages(before, runners) : packages;
  const asItWas = new Map(onBase.map((each) => [keyOf(each), each]));
  const suiteOf = (owner: Package): Line => [owner.folder, suiteLine(owner, asItWas.get(keyOf(owner)))];
  const reproOf = ([owner, paths]: [Package, string[]]): Line => {
    const files = paths.map((path) => changedFile(owner, path, change));
    const line = reproLine(owner, files);
    return line ? [owner.folder, line] : suiteOf(owner);
  };

  const tests = changedTests(packages, change);
  // Tests must not leave the suite unseen, together with their package or its script.
  const tested = suitePackages(distinctBy([...packages, ...onBase], keyOf), change, [...tests.keys()]);
  const commands = {
    repro: inTurn([...tests].map(reproOf), folder),
    suite: eachOf(tested.map(suiteOf), folder),
    lint: inTurn(nearestChecks(runners, 'lint', change, tested), folder),
    build: inTurn(nearestChecks(runners, 'build', change, tested), folder),
  };
  const reasons = Object.entries(reasonsForNone(runners, change)).filter(([kind]) => !commands[kind as Kind]);
  return { ...commands, reasons: Object.fromEntries(reasons), tests: [...tests.values()].flat() };
}

function reasonsForNone(runners: Runner[], { candidates }: Change): Record<Kind, string> {
  const known = runners.map(({ name }) => name).join(', ');
  const strays = someOf(candidates.filter((path) => NEAR_TESTS.test(path)));
  return {
    repro: strays ? `No test script or known runner (${known}) runs ${strays}.` : 'No test has changed.',
    suite: `The project has no test script, and no tests for a known runner (${known}).`,
    lint: 'The project sets up no linter.',
    build: 'The project has no build step.',
  };
}

/** The changed tests by package. Where only fixtures or helpers changed, those stand for the package's whole suite. */
function changedTests(packages: Package[], change: Change): Map<Package, string[]> {
  const byOwner = (ownerOf: (path: string) => Package | undefined): Map<Package, string[]> => {
    const found = new Map<Package, string[]>();
    for (const path of change.candidates) {
      const owner = ownerOf(path);
      if (owner) found.set(owner, [...(found.get(owner) ?? []), path]);
    }
    return found;
  };
  const tests = byOwner((path) =>
    isOurs(path)
      ? ownersOf(packages, path).find((owner) => callFor(owner, changedFile(owner, path, change)))
      : undefined,
  );
  return tests.size > 0 ? tests : byOwner((path) => (NEAR_TESTS.test(path) ? ownersOf(packages, path)[0] : undefined));
}

/** The packages where the user stands, or those of the workspace there, and any other that the change touches. */
function suitePackages(packages: Package[], { now, folder, changed }: Change, withTests: Package[]): Package[] {
  // A workspace's root with no script of its own speaks for none of its members that have one.
  const yields = (outer: Package): boolean =>
    !outer.hasScript && packages.some((each) => each.hasScript && isAround(outer, each));
  const real = packages.filter((each) => each.text !== undefined && !yields(each));
  const pool = real.length > 0 ? real : packages;
  const below = (top: string): Package[] => pool.filter((each) => contains(top, each.folder) && !isAside(top, each));
  const top = outwardFrom(folder).find((each) => below(each).length > 0) ?? '.';
  const isBare = !pool.some((each) => each.folder === top);
  const outermost = below(top).filter(
    (each) =>
      (each.folder === top || isBare || now.texts.has(from('.', `${top}/${each.family}`))) &&
      !below(top).some((outer) => isAround(outer, each)),
  );
  const touched = changed
    .flatMap((path) => ownersOf(real, path))
    .filter((each) => !isAbove(each, top) && !isAside(top, each));
  const all = distinct([...outermost, ...touched, ...withTests]);
  const covers = (outer: Package, each: Package): boolean =>
    isAround(outer, each) && outer.calls.some(({ runner }) => runner.workspace?.test(outer.text ?? ''));
  return all.filter((each) => !all.some((outer) => covers(outer, each)));
}

/** Those of the nearest folder that has any, or else those of the tested packages. */
function nearestChecks(runners: Runner[], kind: 'lint' | 'build', { now, folder }: Change, tested: Package[]): Line[] {
  const linesIn = (place: string): Line[] =>
    distinct(runners.flatMap((runner) => checkLines(placeOf(now, place, runner), runner, kind))).map((line) => [
      place,
      line,
    ]);
  const nearest = outwardFrom(folder)
    .map(linesIn)
    .find((lines) => lines.length > 0);
  return nearest ?? distinct(tested.map((each) => each.folder)).flatMap(linesIn);
}

/** The nearest package of each family around a path, the innermost first. */
function ownersOf(packages: Package[], path: string): Package[] {
  const around = packages.filter(({ folder }) => contains(folder, path));
  return around.filter((outer) => !around.some((inner) => isAround(outer, inner))).reverse();
}

const keyOf = ({ folder, family }: Package): string => `${folder}/${family}`;
const isAside = (top: string, { folder }: Package): boolean => ASIDE.test(`${from(top, folder)}/`);
const isAbove = ({ folder }: Package, other: string): boolean => folder !== other && contains(folder, other);
const isAround = (outer: Package, inner: Package): boolean =>
  outer.family === inner.family && isAbove(outer, inner.folder);
const outwardFrom = (folder: string): string[] => distinct([folder, ...ancestors(folder).reverse(), '.']);

const changedFile = ({ folder }: Package, path: string, { now, before }: Change): ChangedFile => ({
  path: from(folder, path),
  text: now.texts.get(path) ?? '',
  before: before.texts.get(path),
});

function placed(lines: Line[], here: string): string[] {
  return lines.map(([folder, command]) => {
    if (folder === here) return command;
    const moved = `cd ${shellWord(from(here, folder).replace(/^-/, './-'))} && ${command}`;
    return lines.length > 1 ? `(${moved})` : moved;
  });
}

const inTurn = (lines: Line[], here: string): string | null => placed(lines, here).join(' && ') || null;

/** Runs them all even if one fails, or a package that is red already would hide the others. */
function eachOf(lines: Line[], here: string): string | null {
  if (lines.length < 2) return inTurn(lines, here);
  return ['failed=0', ...placed(lines, here).map((command) => `${command} || failed=1`), 'exit $failed'].join('; ');
}
