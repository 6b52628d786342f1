// Takes a package's `test` script apart, so that it can be given a reporter or other tests and keep its own options.
import { isRecord } from '../base/parse.ts';
import type { Runner } from './registry.ts';

/** A command that starts a runner. Its words are as the shell reads them, quotes and all. */
export interface Call {
  runner: Runner;
  /** The variables and wrappers, such as `TZ=UTC c8`. */
  before: string;
  program: string;
  /** Each with its value, if that is a word of its own. */
  options: string[];
  /** The files, folders and patterns that say which tests run. */
  targets: string[];
  /** Whether it has lost options that the runner's file `drops`. */
  trimmed: boolean;
}

/** One link of a chain of `&&`. A check, such as a linter, prepares nothing that the tests need. */
export type Step = Call | { command: string; isCheck: boolean };

export type Scripts = Record<string, unknown>;

const WORD = /(?:\$\([^()]*\)|[^\s"'\\&|;<>()`]|\\.|"(?:[^"\\]|\\.)*"|'[^']*')+|&&|\S/g;
const BEYOND_A_CHAIN = /^(?:["'\\&|;<>()`]|cd|export)$|\$\{?npm_/;
const RUNS_SCRIPT =
  /^(?:(?:npm|pnpm|yarn|bun)(?: run(?:-script)?)?(?: -s| --silent)?|node --run) ([\w:.-]+)(?: -s| --silent)?(?: --)?( .*)?$/;
const RUNS_SCRIPTS = /^(?:run-[sp]|npm-run-all)(?: -[sp])?((?: \w[\w:.-]*)+)$/;
const CHECK =
  /^(?:npx )?(?:eslint|oxlint|biome|prettier|(?:semi)?standard|xo|jshint|tsd|tstyche|tsc .*--noEmit)\b|^(?:npm|pnpm|yarn|bun) (?:run )?\S*(?:lint|format|check|types?(?:cript)?\b)/;
/** These may name a runner, but start none. */
const CHORE = /^(?:echo|rm|rimraf|mkdir|cp) /;
const NO_TESTS = /no tests? (?:specified|yet)|^(?:true|exit 0|echo [^&|;]*)?$/i;
const TO_WORKSPACES =
  /--workspaces?\b| -ws?\b|\bpnpm .*(?:-r|--recursive|--filter|-F)\b|\b(?:turbo|lerna|nx)\b|\byarn workspaces?\b/;

export const isCall = (step: Step): step is Call => 'runner' in step;

/** The scripts of a package.json; none if it is absent or broken. */
export function scriptsOf(manifest = ''): Scripts {
  try {
    const { scripts } = JSON.parse(manifest);
    return isRecord(scripts) ? scripts : {};
  } catch {
    return {};
  }
}

/** The steps of `npm test`; none if it tests nothing, or only hands on to the packages of a workspace. */
export function testSteps(scripts: Scripts, runners: Runner[]): Step[] {
  if (typeof scripts.test !== 'string' || NO_TESTS.test(scripts.test.trim())) return [];
  const steps = stepsOf('test', '', scripts, runners);
  if (steps.some(isCall)) return steps;
  return TO_WORKSPACES.test(scripts.test) ? [] : [{ command: 'npm test', isCheck: false }];
}

/** Whether options that npm passes on would reach this call, and no other program. */
export function endsWith(scripts: Scripts, call: Call): boolean {
  const last = chainOf(String(scripts.test))?.at(-1) ?? '';
  return call.runner.script?.call.test(last) === true && !/NODE_OPTIONS/.test(last);
}

export function parseCall(command: string, runner: Runner): Call | undefined {
  const found = runner.script?.call.exec(command);
  if (!found || !runner.script) return undefined;
  const { switches, drops } = runner.script;
  const items: string[] = [];
  for (const word of command.slice(found.index + found[0].length).match(WORD) ?? []) {
    const last = items.at(-1) ?? '';
    if (/^-[^ =]+$/.test(last) && last !== '--' && !switches.test(last) && !word.startsWith('-')) {
      items[items.length - 1] = `${last} ${word}`;
    } else items.push(word);
  }
  const kept = items.filter((item) => item !== '--' && !drops.test(optionName(item)));
  return {
    runner,
    before: command.slice(0, found.index),
    program: found[0],
    options: kept.filter((item) => item.startsWith('-')),
    targets: kept.filter((item) => !item.startsWith('-')),
    trimmed: kept.length < items.length,
  };
}

export const optionName = (option: string): string => option.split(/[ =]/)[0] ?? '';

/** A script that leads to no runner stays one step, for npm to run. */
function stepsOf(name: string, more: string, scripts: Scripts, runners: Runner[]): Step[] {
  const { [name]: body, ...others } = scripts;
  const hook = (hookName: string): Step[] => (hookName in others ? stepsOf(hookName, '', others, runners) : []);
  const own = (chainOf(`${body}${more}`) ?? []).flatMap((command): Step[] => {
    const [, named, rest = ''] = RUNS_SCRIPT.exec(command) ?? [];
    const names = named ? [named] : (RUNS_SCRIPTS.exec(command)?.[1]?.trim().split(' ') ?? []);
    if (names.length > 0 && names.every((each) => each in others)) {
      return names.flatMap((each) => stepsOf(each, rest, others, runners));
    }
    const isCheck = CHECK.test(command);
    const [call] = isCheck || CHORE.test(command) ? [] : runners.flatMap((runner) => parseCall(command, runner) ?? []);
    return [call ?? { command, isCheck }];
  });
  if (own.some(isCall)) return [...hook(`pre${name}`), ...own, ...hook(`post${name}`)];
  const command = `npm run ${name}${more && ` --${more}`}`;
  return [
    { command, isCheck: CHECK.test(command) || (own.length > 0 && own.every((step) => !isCall(step) && step.isCheck)) },
  ];
}

/** The commands of a line that joins them with `&&` and nothing else. */
function chainOf(line: string): string[] | undefined {
  const chain: string[][] = [[]];
  for (const word of line.match(WORD) ?? []) {
    if (BEYOND_A_CHAIN.test(word)) return undefined;
    if (word === '&&') chain.push([]);
    else chain.at(-1)?.push(word);
  }
  return chain.map((words) => words.join(' '));
}
