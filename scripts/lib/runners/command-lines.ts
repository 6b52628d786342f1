// The text of a package's commands, to be run in its folder.
import picomatch from 'picomatch';
import { distinct, distinctBy } from '../base/lists.ts';
import { shellWord } from '../base/text.ts';
import { chosen, contains, fits, type Package, type Place } from './packages.ts';
import type { Runner } from './registry.ts';
import { type Call, endsWith, isCall, optionName, type Step, scriptsOf } from './test-script.ts';

/** A file that changed, with its path from the package's folder. `before` is its text on the base. */
export interface ChangedFile {
  path: string;
  text: string;
  before?: string;
}

const COVERAGE_WRAPPER = /(?<=^| )(?:npx )?(?:c8|nyc) .*?(?=\bnode |$)/;
const ON_THE_PATH = /^(?:node|npm|npx|pnpm|yarn|bun|\S*\/\S*)(?: |$)/;
/** A comment or an import. */
const IDLE_LINE = /^(?:\/\/.*|(?:import |\t)"[\w./-]+")$/gm;
const VARIABLES = /^(?:\w+=(?:"[^"]*"|'[^']*'|\S)* )*/;

/**
 * The project's own script where it can be told to report, since each side then runs its own version of it. Otherwise
 * that script is written out as the base has it, so that a change to it can hide no test.
 */
export function suiteLine(now: Package, onBase: Package = now): string {
  const [passed, same] = [now, onBase].map(throughScript);
  if (passed && passed === same) return passed;
  const isCheck = (step: Step): boolean => !isCall(step) && step.isCheck;
  // A linter that complains must not keep the tests from reporting.
  const steps = [...onBase.steps.filter((step) => !isCheck(step)), ...onBase.steps.filter(isCheck)];
  const line = (step: Step): string =>
    isCall(step)
      ? callLine(onBase, step, 'suite', [...step.targets, step.runner.everything ?? ''])
      : stepLine(step.command);
  return steps.map(line).join(' && ');
}

/** Runs these tests alone, after whatever the script does to prepare them. Undefined if it cannot single them out. */
export function reproLine(owner: Package, files: ChangedFile[]): string | undefined {
  const tests = files.filter((file) => callFor(owner, file));
  const calls = owner.calls.filter((call) => tests.some((file) => callFor(owner, file) === call));
  if (calls.length === 0 || calls.some((call) => runsBuiltTests(owner, call))) return undefined;
  const lines = calls.map((call) => {
    const own = tests.filter((file) => callFor(owner, file) === call);
    const options = call.options.filter((option) => !call.runner.script?.coverage?.test(optionName(option)));
    const plain = { ...call, options, before: call.before.replace(COVERAGE_WRAPPER, '') };
    return callLine(
      owner,
      plain,
      'repro',
      selection(owner, call.runner, own).map(shellWord),
      owner.calls.indexOf(call),
    );
  });
  const earlier = owner.steps.slice(0, Math.max(0, owner.steps.indexOf(calls.at(-1) as Call)));
  const preparations = earlier.flatMap((step) => (isCall(step) || step.isCheck ? [] : stepLine(step.command)));
  return [...preparations, ...lines].join(' && ');
}

/** The call that runs this file, if it is a test: the one that names it, or else the first that would take it. */
export function callFor(owner: Package, file: ChangedFile): Call | undefined {
  const calls = owner.calls.filter(({ runner }) => ruleFor(owner, runner, file));
  const names = (target: string): boolean => contains(target, file.path) || picomatch.isMatch(file.path, target);
  return calls.find((call) => targetPaths(call).some(names)) ?? calls[0];
}

export function checkLines(place: Place, runner: Runner, kind: 'lint' | 'build'): string[] {
  const [program] = chosen(place, runner.program).map((run) => run.split(' ')[0]);
  if (place.text === undefined || !program) return [];
  return chosen(place, runner[kind]).map((run) => run.replace('{program}', program));
}

function throughScript(owner: Package): string | undefined {
  const [call, ...others] = owner.steps.filter(isCall);
  if (!call?.runner.script || call.trimmed || others.length > 0) return undefined;
  const checksFirst = owner.steps.slice(0, owner.steps.indexOf(call)).some((step) => !isCall(step) && step.isCheck);
  if (checksFirst || !endsWith(scriptsOf(owner.text), call)) return undefined;
  const passes = (call.targets.length > 0 && call.runner.script.after_targets) || '-- ';
  return `npm test ${passes}${ourOptions(owner, call.runner, 'suite', 0)}`;
}

function callLine(
  owner: Package,
  call: Call,
  use: 'suite' | 'repro',
  targets: string[],
  at = owner.calls.indexOf(call),
): string {
  const { runner, before, program, options } = call;
  const words = [before + program, ...options, ourOptions(owner, runner, use, at), ...targets];
  const line = words.filter(Boolean).join(' ');
  const [variables = ''] = VARIABLES.exec(line) ?? [];
  const rest = line.slice(variables.length);
  if (!runner.script || ON_THE_PATH.test(rest)) return line;
  // A wrapper may be a system's program, which npx would take for a package.
  return variables + (before === variables ? `npx --no-install ${rest}` : stepLine(rest));
}

const stepLine = (command: string): string => (ON_THE_PATH.test(command) ? command : `npx -c ${shellWord(command)}`);

/** Reports go to `.conclave`, which no patch or proof takes for a change. */
const ourOptions = (place: Place, runner: Runner, use: 'suite' | 'repro', at: number): string =>
  chosen(place, runner.options, use)
    .join(' ')
    .replace('{report}', `.conclave/tests${at > 0 ? `-${at + 1}` : ''}.xml`);

function ruleFor(
  place: Place,
  runner: Runner,
  { path, text, before = '' }: ChangedFile,
): Runner['tests'][number] | undefined {
  return runner.tests.find(
    ({ path: pattern, holds, part, ...condition }) =>
      pattern.test(path) &&
      holds?.test(text) !== false &&
      (!part || (part.test(text) && part.exec(text)?.[0] !== part.exec(before)?.[0])) &&
      fits(place, condition),
  );
}

function selection(place: Place, runner: Runner, tests: ChangedFile[]): string[] {
  const selectors = tests.map((file) => {
    const rule = ruleFor(place, runner, file);
    const groups = rule?.path.exec(file.path) ?? [];
    const filled = (word: string): string =>
      word.replace(/\$(\d)/g, (_, at) => (groups[at] ?? '').replaceAll('/', rule?.slash ?? '/'));
    return rule?.as?.map(filled) ?? [file.path.replace(/^-/, './-')];
  });
  return [...namesWord(runner, tests), ...distinctBy(selectors, String).flat()];
}

/** A file with no name in it serves tests elsewhere, so then all of them run. */
function namesWord({ names }: Runner, tests: ChangedFile[]): string[] {
  if (!names) return [];
  const found = tests.map((file) => changedNames(file, names.pattern));
  if (found.some((each) => each.length === 0)) return [];
  return [names.as.replace('{names}', distinct(found.flat()).join(names.between))];
}

/** A change outside the tests, as to a table or a helper, may bear on any of them. */
function changedNames({ text, before = '' }: ChangedFile, pattern: RegExp): string[] {
  const rest = (source: string): string => source.replace(pattern, '').replace(IDLE_LINE, '').replaceAll('\n', '');
  const all = [...text.matchAll(pattern)];
  const changed = rest(text) === rest(before) ? all.filter(([test]) => !before.includes(test)) : [];
  return (changed.length > 0 ? changed : all).map(([, name = '']) => name);
}

const targetPaths = ({ targets }: Call): string[] =>
  targets.map((target) => target.replace(/["']/g, '').replace(/^\.\/|\/$/g, '') || '.');

/** As in `tsc && node --test dist`, where no source file is a test that can be run. */
const runsBuiltTests = ({ paths }: Place, call: Call): boolean =>
  targetPaths(call)
    .flatMap((target) => /^(?:dist|build|out|lib)[\w-]*(?=\/|$)|^\.\w[\w-]*(?=\/)/.exec(target) ?? [])
    .some((folder) => !paths.some((path) => contains(folder, path)));
