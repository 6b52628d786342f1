import { existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { isInside } from '../../base/files.ts';
import { withoutGitVariables } from '../../workspace/git.ts';
import { ancestors } from '../../workspace/paths.ts';
import { mover, rootNames } from '../dependencies/paths.ts';
import { OUTER_ENVIRONMENT, PROGRAMS } from '../dependencies/python.ts';

interface SideFolders {
  /** The user's checkout. */
  root: string;
  worktree: string;
  /** Where commands run, relative to either. */
  folder: string;
  environments: string[];
}

/** Places that are the user's, even when they lie inside the project. */
const PERSONAL = /^(?:HOME|USERPROFILE|TMPDIR|XDG_\w+|(?:CARGO|RUSTUP)_HOME)$/;

/** The user's environment, with whatever led into their checkout leading into the worktree. */
export function environmentFor(folders: SideFolders): NodeJS.ProcessEnv {
  const move = mover(...rootNames(folders.root).map((name): [string, string] => [name, folders.worktree]));
  // Under NODE_TEST_CONTEXT, `node --test` takes itself for a nested call and runs nothing.
  const { NODE_TEST_CONTEXT: _, ...inherited } = withoutGitVariables(process.env);
  const env: NodeJS.ProcessEnv = Object.fromEntries(
    Object.entries(inherited).map(([name, value = '']) => [name, PERSONAL.test(name) ? value : move(value)]),
  );
  const python = chooseEnvironment(folders, env.VIRTUAL_ENV);
  const pathName = Object.keys(env).find((name) => name.toUpperCase() === 'PATH') ?? 'PATH';
  // Tools kept in an ignored folder of the project are found where they are.
  const programs = (inherited[pathName] ?? '')
    .split(delimiter)
    .map((each) => (existsSync(move(each)) ? move(each) : each));
  return {
    ...env,
    [pathName]: [...(python ? [join(python, PROGRAMS)] : []), ...programs].join(delimiter),
    ...(python && { VIRTUAL_ENV: python }),
    CARGO_TARGET_DIR: cargoTarget(folders),
  };
}

/** The active one, or else the nearest to where commands run. */
function chooseEnvironment(
  { worktree, folder, environments }: SideFolders,
  active: string | undefined,
): string | undefined {
  const around = environments.filter((each) => isInside(dirname(each), join(worktree, folder)));
  const nearest = around.sort((a, b) => dirname(b).length - dirname(a).length)[0] ?? environments[0];
  if (!active) return nearest;
  return environments.find((each) => each === active || each.endsWith(OUTER_ENVIRONMENT));
}

/** Cargo's own default, set so that no shared folder from the user's settings lets one side run the other's build. */
function cargoTarget({ worktree, folder }: SideFolders): string | undefined {
  const crate = ['.', ...ancestors(folder), folder].find((each) => existsSync(join(worktree, each, 'Cargo.toml')));
  return crate === undefined ? undefined : join(worktree, crate, 'target');
}
