// A package is a folder whose tests one command runs.
import { posix } from 'node:path';
import picomatch from 'picomatch';
import { distinct, distinctBy } from '../base/lists.ts';
import { ancestors } from '../workspace/paths.ts';
import type { Choices, Condition, Runner } from './registry.ts';
import { type Call, isCall, parseCall, type Step, scriptsOf, testSteps } from './test-script.ts';

/** A tree's paths, and the texts of its manifests and changed files. */
export interface Files {
  paths: string[];
  texts: Map<string, string>;
}

/** A folder as the conditions in a runner's file see it. */
export interface Place {
  folder: string;
  /** Runners that share a manifest are of one family, which has this name. */
  family: string;
  /** From the folder. */
  paths: string[];
  /** Of all its manifests; undefined if it has none. */
  text: string | undefined;
}

export interface Package extends Place {
  hasScript: boolean;
  /** Its test script, or else the runner's usual call. */
  steps: Step[];
  /** The calls that can run single tests. A script that hides its runner has the usual call here. */
  calls: Call[];
}

/** Where a manifest or a test is a sample, or somebody else's. */
const NOT_OURS = /(?:^|\/)(?:node_modules|vendor|third[-_]party|site-packages|(?:__)?fixtures?(?:__)?|test[-_]?data)\//;

export const isOurs = (path: string): boolean => !NOT_OURS.test(path);
export const contains = (folder: string, path: string): boolean =>
  folder === '.' || `${path}/`.startsWith(`${folder}/`);
export const from = (folder: string, path: string): string => posix.relative(`/${folder}`, `/${path}`) || '.';
const familyOf = (runner: Runner): string => runner.manifests[0] ?? '';

export function fits({ paths, text = '' }: Place, condition: Condition): boolean {
  const has = (glob: string): boolean => {
    const matches = picomatch(glob, { dot: true });
    const isDeep = /\/|\*\*/.test(glob);
    return paths.some((path) => (isDeep || !path.includes('/')) && matches(path));
  };
  const { file, no_file } = condition;
  if (condition.text?.test(text) === false || condition.no_text?.test(text)) return false;
  return (!file || has(file)) && !(no_file && has(no_file));
}

export const chosen = (place: Place, choices: Choices, use?: 'suite' | 'repro'): string[] =>
  distinct(choices.filter((choice) => (choice.for ?? use) === use && fits(place, choice)).map(({ run }) => run));

export function placeOf({ paths, texts }: Files, folder: string, runner: Runner): Place {
  const prefix = folder === '.' ? '' : `${folder}/`;
  const manifests = runner.manifests.flatMap((name) => texts.get(prefix + name) ?? []);
  return {
    folder,
    family: familyOf(runner),
    paths: prefix ? paths.filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length)) : paths,
    text: manifests.length > 0 ? manifests.join('\n') : undefined,
  };
}

/** Every package of a tree, the outer before the inner. */
export function findPackages(files: Files, runners: Runner[]): Package[] {
  const families = distinctBy(runners, familyOf).map((first) =>
    runners.filter((each) => familyOf(each) === familyOf(first)),
  );
  return families.flatMap((family) => packagesOf(files, family)).sort((a, b) => depth(a) - depth(b));
}

const depth = ({ folder }: Place): number => (folder === '.' ? 0 : folder.split('/').length);

function packagesOf(files: Files, family: Runner[]): Package[] {
  const [runner] = family as [Runner];
  const folders = files.paths
    .filter((path) => runner.manifests.includes(posix.basename(path)) && isOurs(path))
    .map(posix.dirname)
    // A `tests/requirements.txt` is for the package above it.
    .filter((folder) => runner.script || !runner.manifest_optional || !/(?:^|\/)tests?$/.test(folder));
  const places = distinct([...(family.some((each) => each.manifest_optional) ? ['.'] : []), ...folders])
    .map((folder) => placeOf(files, folder, runner))
    .sort((a, b) => depth(a) - depth(b));
  const scripts = new Map(
    places.map((place) => [place, runner.script ? testSteps(scriptsOf(place.text), family) : []]),
  );
  const packages: Package[] = [];
  for (const place of places) {
    const outer = packages.findLast(({ folder }) => contains(folder, place.folder));
    const steps = scripts.get(place) ?? [];
    const usual = usualCall(place, family);
    const calls = steps.some(isCall) ? steps.filter(isCall) : usual ? [usual] : [];
    if (steps.length > 0) packages.push({ ...place, hasScript: true, steps, calls });
    else if (usual && !isLeftTo(outer, runner) && hasOwnTests(place, usual.runner, places)) {
      packages.push({ ...place, hasScript: false, steps: calls, calls });
    }
  }
  return packages;
}

/** Whether a folder with no test script leaves its tests to the package around it. */
function isLeftTo(outer: Package | undefined, { script, workspace, only_from_workspace }: Runner): boolean {
  if (outer?.text === undefined) return false;
  return script !== undefined || (only_from_workspace && workspace?.test(outer.text) === true);
}

function hasOwnTests(place: Place, { tests, workspace }: Runner, places: Place[]): boolean {
  if (workspace?.test(place.text ?? '')) return true;
  const inner = new Set(places.filter((other) => other !== place).map(({ folder }) => from(place.folder, folder)));
  const isOwn = (path: string): boolean => isOurs(path) && !ancestors(path).some((folder) => inner.has(folder));
  return place.paths.some((path) => tests.some((rule) => rule.path.test(path)) && isOwn(path));
}

function usualCall(place: Place, family: Runner[]): Call | undefined {
  const runner =
    family.find(({ detect }) => detect?.some((condition) => fits(place, condition))) ??
    family.find(({ detect }) => !detect);
  const [program] = runner ? chosen(place, runner.program) : [];
  if (!runner || !program) return undefined;
  return parseCall(program, runner) ?? { runner, before: '', program, options: [], targets: [], trimmed: false };
}
