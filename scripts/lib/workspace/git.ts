import { existsSync } from 'node:fs';
import { noResult } from '../base/errors.ts';
import { throwIfDiskFull } from '../base/full-disk.ts';
import { together } from '../base/once.ts';
import { clip, oneLine } from '../base/text.ts';
import { type Exit, runProcess } from '../process/run.ts';

/** Git's configuration, by lower-case key. */
export type GitSettings = Record<string, string>;

export interface GitOptions {
  input?: string | Buffer;
  /** Added to ours, from which the inherited GIT_* variables are gone. */
  env?: NodeJS.ProcessEnv;
  /** Overrides for this call. */
  config?: GitSettings;
  /** The repository's settings, if the caller has them: reading them costs a process. */
  settings?: GitSettings;
}

const SAFE_CONFIG: GitSettings = {
  'core.hooksPath': '/dev/null',
  // Up to 2.35.1, git would run `false` as the monitor.
  'core.fsmonitor': '',
  'core.alternateRefsCommand': '',
  'core.longPaths': 'true',
  'core.quotePath': 'false',
  'core.safecrlf': 'false',
  'commit.gpgSign': 'false',
  'log.showSignature': 'false',
  'submodule.recurse': 'false',
  'gc.auto': '0',
  'maintenance.auto': 'false',
};

// With no protocol allowed, a partial clone cannot start ssh or a credential helper to fetch what it lacks.
const SAFE_ENV = { GIT_ALLOW_PROTOCOL: 'none', GIT_NO_LAZY_FETCH: '1', GIT_OPTIONAL_LOCKS: '0', LC_ALL: 'C' };
const MISLEADING_VARIABLE = /^GIT_(?!EXEC_PATH$|CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)$)/i;

// No setting turns these off: diff drivers, and the look into a submodule, which would run under its own config.
const NO_DRIVERS = ['--no-ext-diff', '--no-textconv'];
const GUARDS: Record<string, string[]> = {
  diff: [...NO_DRIVERS, '--ignore-submodules=dirty'],
  log: NO_DRIVERS,
  show: NO_DRIVERS,
  blame: ['--no-textconv'],
  status: ['--ignore-submodules=dirty'],
};

/** Runs git so that it starts no hook, filter or monitor. Returns its output without the last line end. */
export const git = async (cwd: string, args: readonly string[], options?: GitOptions): Promise<string> =>
  succeeded(args, await tryGit(cwd, args, options)).stdout.replace(/\n$/, '');

export const gitBytes = async (cwd: string, args: readonly string[], options?: GitOptions): Promise<Buffer> =>
  succeeded(args, await tryGit(cwd, args, options)).stdoutBytes;

/** For a command whose exit code is its answer. */
export async function tryGit(cwd: string, args: readonly string[], options: GitOptions = {}): Promise<Exit> {
  const settings = options.settings ?? (await readSettings(cwd, options.env));
  const config = { ...SAFE_CONFIG, ...withoutFilters(settings), ...options.config };
  const [command = '', ...rest] = args;
  const env = { ...SAFE_ENV, ...configVariables(config), ...options.env };
  const call: Call = { cwd, args: [command, ...(GUARDS[command] ?? []), ...rest], env, input: options.input };
  const exit = await (LISTINGS.has(command) ? listing(JSON.stringify(call)) : start(call));
  if (exit.code) throwIfDiskFull(exit.stderr, cwd);
  if (exit.ended !== 'not-started') return exit;
  if (!existsSync(cwd)) throw noResult(`The folder ${cwd} is gone.`, 'Restore it, or start a new run.');
  throw noResult(`Git could not be started: ${exit.stderr}`, 'Install git 2.32 or later, and put it on your PATH.');
}

interface Call extends Pick<GitOptions, 'env' | 'input'> {
  cwd: string;
  args: string[];
}

const start = ({ cwd, args, env, input }: Call): Promise<Exit> =>
  runProcess('git', args, {
    cwd,
    env: { ...withoutGitVariables(process.env), ...env },
    input,
    keepBytes: Number.POSITIVE_INFINITY,
    tidy: true,
  });

/** These change nothing and take no input, so those who want the same one at once share a process. */
const LISTINGS = new Set(['config', 'show-ref', 'ls-files', 'diff-index']);
const listing = together((call: string) => start(JSON.parse(call)));

export async function readSettings(cwd: string, env?: NodeJS.ProcessEnv): Promise<GitSettings> {
  const records = (await git(cwd, ['config', '--list', '-z'], { env, settings: {} })).split('\0').slice(0, -1);
  return Object.fromEntries(
    records.map((record) => {
      const [key = '', ...lines] = record.split('\n');
      return [key, lines.length > 0 ? lines.join('\n') : 'true'];
    }),
  );
}

/** Inside a git hook, these variables would point every git command at the hook's repository. */
export const withoutGitVariables = (env: NodeJS.ProcessEnv): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(env).filter(([name]) => !MISLEADING_VARIABLE.test(name)));

export const filterSettings = (settings: GitSettings): string[] =>
  Object.keys(settings).filter((key) => /^filter\..*\.(clean|smudge|process|required)$/s.test(key));

const withoutFilters = (settings: GitSettings): GitSettings =>
  Object.fromEntries(filterSettings(settings).map((key) => [key, '']));

function configVariables(config: GitSettings): NodeJS.ProcessEnv {
  const pairs = Object.entries(config).flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${index}`, key],
    [`GIT_CONFIG_VALUE_${index}`, value],
  ]);
  return { ...Object.fromEntries(pairs), GIT_CONFIG_COUNT: String(pairs.length / 2) };
}

function succeeded(args: readonly string[], exit: Exit): Exit {
  if (exit.code === 0) return exit;
  const reason = clip(oneLine(exit.stderr), 600) || `it ended with ${exit.signal ?? `code ${exit.code}`}`;
  throw noResult(`git ${args[0]} failed: ${reason}`, cureFor(exit.stderr));
}

function cureFor(stderr: string): string {
  if (/no space left|quota exceeded|out of diskspace/i.test(stderr))
    return 'Free some disk space (`conclave clean` may help), then try again.';
  if (/permission denied/i.test(stderr)) return 'Give your user access to that path, or have git ignore it.';
  if (/unable to read|not a tree|bad object|not a valid object|promisor/i.test(stderr))
    return 'The repository lacks that object. In a partial clone, `git diff REVISION` fetches it; if it was pruned, start a new run.';
  return 'Check that `git status` works in the project, then try again.';
}
