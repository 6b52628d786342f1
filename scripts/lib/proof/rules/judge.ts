import { badInput, errorMessage } from '../../base/errors.ts';
import type { CommandResult } from '../types.ts';
import type { Edit } from './hunks.ts';
import { isAddedBy, type Missing, missingOn } from './missing.ts';
import { commandWords } from './paths.ts';
import { ownLines } from './quoted-source.ts';

export type Judgement =
  | { kind: 'passed' | 'failed' | 'other-failure' }
  | { kind: 'cannot-start'; line: string }
  | { kind: 'lacks' | 'unbuilt'; missing: Missing };

interface Circumstances {
  expect?: RegExp;
  /** What the fix changes beyond the reproducer. */
  edits: Edit[];
  /** The project's folder, and the ignored ones in it that the worktree was not given. */
  root: string;
  leftOut: string[];
}

/** How shells say that a program is not executable or not there; the last is cmd.exe's. */
const SHELL_CODES = [126, 127, 9009];
/** A shell that cannot parse the command, or npm with no package.json. Neither has an exit code of its own. */
const REFUSAL = /^(?:\S*sh: (?:-c: line )?\d+: syntax error|npm (?:error|ERR!) enoent Could not read package\.json)/i;
export const ASSERTION = /AssertionError|assertion.{0,40}failed|^E +assert |expect\(received\)/;
const ERROR = /error|exception|panic/i;
const ANY_FAILURE = 'Error: error FAILED Failed failed FAIL not ok';
/** How far an error's own report reaches, in lines. */
const REACH = 6;

export function expectation(source: string | undefined): RegExp | undefined {
  try {
    return source ? new RegExp(source, 'm') : undefined;
  } catch (error) {
    throw badInput(`--expect is not usable. ${errorMessage(error)}.`, 'Put a backslash before each of ( ) [ ] * + ?');
  }
}

/** What a run of the reproducer on code that should have the bug shows. `run.output` must be whole. */
export function judge(run: CommandResult, circumstances: Circumstances): Judgement {
  const { expect } = circumstances;
  if (run.passed) return { kind: 'passed' };
  if (run.ended === 'timed-out') return { kind: 'failed' };
  const lines = ownLines(run.output);
  const found = lines.map(missingOn);
  // A pattern that fits every failure names no error in particular.
  const specific = expect?.test(ANY_FAILURE) ? undefined : expect;
  const obstacles = found.flatMap((missing) => (missing && obstacle(missing, run.command, circumstances)) ?? []);
  const matches = expect?.test(lines.join('\n')) ?? true;

  const refusal = lines.find((line) => REFUSAL.test(line));
  if ((refusal || cannotStart(run)) && !(specific && matches)) {
    return obstacles[0] ?? { kind: 'cannot-start', line: refusal ?? lines.findLast((line) => line.trim()) ?? '' };
  }
  const named = lines.some((line, at) => (found[at] || line.includes('MODULE_NOT_FOUND')) && specific?.test(line));
  if (obstacles[0] && !named && !(matches && failsOtherwise(lines, found, specific))) return obstacles[0];
  return { kind: matches ? 'failed' : 'other-failure' };
}

export const cannotStart = ({ ended, code }: CommandResult): boolean =>
  ended === 'not-started' || SHELL_CODES.includes(code ?? 0);

function obstacle(missing: Missing, command: string, { edits, root, leftOut }: Circumstances): Judgement | undefined {
  if (isAddedBy(edits, missing)) return { kind: 'lacks', missing };
  if (missing.kind === 'symbol') return undefined;
  const path = `/${missing.name.replace(root, '').replaceAll('\\', '/')}/`;
  if (leftOut.some((folder) => path.includes(`/${folder.split('/').at(-1)}/`))) return { kind: 'unbuilt', missing };
  const isOwnWord = commandWords(command).some((word) => path.endsWith(`/${word.replace(/^\.\//, '')}/`));
  return isOwnWord && missing.kind !== 'file' ? { kind: 'cannot-start', line: missing.line } : undefined;
}

/** Whether some test failed in earnest, away from every report of something missing. */
function failsOtherwise(lines: string[], found: (Missing | undefined)[], expect: RegExp | undefined): boolean {
  const isFailure = (line: string): boolean => ASSERTION.test(line) || (ERROR.test(line) && !!expect?.test(line));
  return lines.some((line, at) => isFailure(line) && !found.slice(Math.max(0, at - REACH), at + REACH).some(Boolean));
}
