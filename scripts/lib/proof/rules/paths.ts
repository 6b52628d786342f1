import { posix } from 'node:path';
import picomatch from 'picomatch';
import { distinct } from '../../base/lists.ts';

const TEST_FOLDER =
  /(?:^|\/)(tests?|specs?|e2e|cypress|fixtures?|test[-_]?data|goldens?|__(?:tests?|fixtures|mocks|\w*snapshots)__)\//i;
const TEST_TARGET = /[a-z.]Tests?\//;
const TEST_FILES = [
  /[._-](?:tests?|spec|cy|fixtures?)\.[\w.]+$/,
  /^(?:tests?|repro|reproduce|reproducer)(?:[-_][^.]*)?\.[\w.]+$/,
  /[a-z\d](?:Tests?|Spec|IT)\.(?:java|kt|scala|groovy|cs|php|swift)$/,
  /\.(?:snap|golden|expected|ambr|bats|feature)$/,
  /(?:^|[._-])expected(?:[._-][\w.-]+)?\.(?:txt|out|json|csv|xml|html|ya?ml)$/,
];
const RUNNER_SETTINGS =
  /(?:^|\/)(?:conftest\.py|pytest\.ini|phpunit\.xml.*|\.mocharc\..*|(?:vitest|jest|playwright)\.(?:config|setup|workspace)\..*)$/;
/** Names that nothing but a test has. The others, such as `ab-test.js`, are only likely. */
const SURE_TEST = /\.(?:test|spec|cy)\.\w+$|_test\.go$|^tests?\/|(?:^|\/)(?:__\w+__|src\/test)\//;
const HELPER =
  /(?:^|[/._-])(?:test[-_.]?(?:utils?|helpers?|support|setup|env|lib|kit)|setup[-_.]?tests?|spec_helper|mocks?|fakes?|stubs?|fixtures?|(?:site|user)customize)[/._-]|(?:^|\/)testing\//i;
const CODE =
  /\.(?:[cm]?[jt]sx?|vue|svelte|py|rb|go|rs|java|kt|scala|groovy|cs|swift|php|c|cc|cpp|h|hpp|exs?|lua|pl|dart|sh|bash|bats)$/;
const SETTINGS =
  /^(?:\.(?!git).*|.*\.(?:toml|ini|cfg|mk|gradle(?:\.kts)?)|.*[.-]conf(?:ig)?\.\w+|(?:package|composer|deno|biome|[jt]sconfig.*)\.json|pom\.xml|(?:GNUm|M)akefile|justfile|Rakefile|noxfile\.py)$/;

const CHECK_SCRIPT = /^(?:checks?|verify|smoke|regression|suite)(?:[-_][^.]*)?\.\w+$/;
const SOURCE_FOLDER = /(?:^|\/)(?:src|lib|app|bin|cmd|pkg)\//;
/** What Node and Python supply when a module is named without it. */
const IMPLIED_EXTENSION = /\.(?:[cm]?[jt]sx?|py)$/;

const LOCK_FILE =
  /^(?:package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|bun\.lockb?|requirements[\w-]*\.txt|go\.sum|(?:yarn|poetry|uv|pdm|Pipfile|Gemfile|composer|Cargo|mix|pubspec)\.lock)$/;
const INSTALLED = /(?:^|\/)(?:node_modules|site-packages)\//;

/** Whether a path is a test, a fixture or a snapshot, by the habits of the common test runners. */
export const isTestPath = (path: string): boolean =>
  !/(?<!\/test\/.*)(?:^|\/)src\/main\/(?:java|kotlin|scala|groovy)\//.test(path) &&
  ([TEST_FOLDER, TEST_TARGET, RUNNER_SETTINGS].some((name) => name.test(path)) ||
    TEST_FILES.some((name) => name.test(posix.basename(path))));

/** Has a test's name, which source may have too. */
export const mayBeSource = (path: string): boolean =>
  isTestPath(path) && isCode(path) && !SURE_TEST.test(path) && !isRunnerSettings(path);

export const testFolderOf = (path: string): string | undefined => TEST_FOLDER.exec(path)?.[1];

export const isRunnerSettings = (path: string): boolean => RUNNER_SETTINGS.test(path);

export const isHelper = (path: string): boolean => HELPER.test(path);

/** Tells tools how to build, run or test the project. */
export const isSettings = (path: string): boolean => SETTINGS.test(posix.basename(path));

export const isCode = (path: string): boolean => CODE.test(path) && !isSettings(path);

/** Code that, going by its path, has nothing to do with tests. */
export const isProduct = (path: string): boolean =>
  isCode(path) && !isTestPath(path) && !isHelper(path) && !CHECK_SCRIPT.test(posix.basename(path));

export const isSourceFolder = (path: string): boolean => SOURCE_FOLDER.test(path);

/** No runner finds a `check.js` by its name, so it is a test only where a command runs it. */
export const isCheckScript = (path: string): boolean =>
  CHECK_SCRIPT.test(posix.basename(path)) && !isSourceFolder(path);

export const isLockFile = (path: string): boolean =>
  LOCK_FILE.test(posix.basename(path)) && !isTestPath(path) && !INSTALLED.test(path);

export const isUnder = (folder: string, path: string): boolean =>
  folder === '.' || path === folder || path.startsWith(`${folder}/`);

/** The words of a shell command, both with quoted phrases kept whole and with them taken apart. */
export function commandWords(command: string): string[] {
  const phrases = [...command.matchAll(/"([^"]*)"|'([^']*)'/g)].map(([, double, single]) => double ?? single ?? '');
  const words = command.split(/(?<!\\)\s|[;&|<>()'"`=,]|::/).map((word) => word.replaceAll('\\ ', ' '));
  return distinct([...phrases, ...words]).filter(Boolean);
}

/** Tells whether a command that runs in `folder` names a file: as it is, without its extension or by a pattern. */
export function namedBy(command: string, folder: string): (path: string) => boolean {
  const visited = [...command.matchAll(/\bcd +([^\s;&|]+)/g)].map(([, to = '']) => posix.join(folder, to));
  const words = commandWords(command).map((word) => word.replaceAll('\\', '/'));
  const names = new Set(
    [folder, ...visited].flatMap((from) => words.map((word) => posix.join(from, word).replace(/\/$/, ''))),
  );
  const matches = picomatch([...names].filter((name) => name.includes('*') && name.length < 500));
  return (path) => names.has(path) || names.has(path.replace(IMPLIED_EXTENSION, '')) || matches(path);
}
