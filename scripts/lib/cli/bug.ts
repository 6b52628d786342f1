// What the debugging commands share: how a bug is given, and how its run starts.
import type { Command } from 'commander';
import { badInput } from '../base/errors.ts';
import { distinct } from '../base/lists.ts';
import { findProject } from '../base/places.mjs';
import { readHandover } from '../change/handover.ts';
import { expectation } from '../proof/rules/judge.ts';
import type { Bug } from '../protocols/debugging/case.ts';
import type { Protocol } from '../run/protocol.ts';
import { resolveRevision } from '../workspace/trees.ts';
import { namedSuite, seconds } from './command.ts';
import { type HeadlessFlags, headlessOf, withHeadlessFlags } from './headless.ts';
import { readInput, textOrStdin } from './input.ts';
import { type RunFlags, startRun } from './runs.ts';

export const MAX_PROBLEM_BYTES = 200_000;

export interface BugFlags extends RunFlags, HeadlessFlags, Omit<Bug, 'problem' | 'checks' | 'from' | 'headless'> {
  from?: string;
  file?: string;
  suite?: string;
  build?: string;
  lint?: string;
  setup?: string;
}

export const withBugFlags = (program: Command): Command =>
  withHeadlessFlags(program)
    .argument('[problem]', 'what goes wrong, or `-` for stdin')
    .option('--file <file>', 'read the problem from a file')
    .option('--repro <command>', 'a command that is known to show the bug')
    .option('--expect <regex>', 'what its failure prints')
    .option('--flaky', 'the bug shows only at times')
    .option('--suite <command>', 'runs all tests')
    .option('--build <command>', 'builds the project')
    .option('--lint <command>', 'lints it')
    .option('--setup <command>', 'installs or builds before each check')
    .option('--good <revision>', 'a revision without the bug, to bisect from')
    .option('--from <run>', 'take up a run that found no fix, with its reproducer, checks and failed tries')
    .option('--timeout <seconds>', 'for each command', seconds);

export async function readBug(argument: string | undefined, flags: BugFlags): Promise<Bug> {
  const { file, repro, expect, flaky, good, timeout, suite, build, lint, setup } = flags;
  if (file && argument !== undefined) throw badInput('There is both a problem and a file.', 'Give one of them.');
  const typed = await (file ? readInput(file, MAX_PROBLEM_BYTES) : textOrStdin(argument ?? '', MAX_PROBLEM_BYTES));
  const from = flags.from === undefined ? undefined : readHandover(findProject(), flags.from);
  const problem = distinct([from?.problem ?? '', typed.trim()])
    .join('\n\n')
    .trim();
  if (!problem) throw badInput('There is no problem to debug.', 'Say what happens, and what should happen instead.');
  // Both throw, and do so before any model is paid.
  expectation(expect);
  if (good) await resolveRevision(findProject(), good);
  return {
    problem,
    repro,
    expect,
    flaky,
    good,
    timeout: timeout ?? from?.timeout,
    from,
    checks: { suite: namedSuite(suite), build, lint, setup },
  };
}

export function startDebugging<Input extends Bug>(
  protocol: Protocol<Input>,
  bug: Input,
  flags: BugFlags,
  seats?: string[],
): Promise<void> {
  const input = { ...bug, headless: headlessOf(flags, seats) };
  return startRun(protocol, { command: protocol.name, subject: bug.problem, input, flags, needsHost: true });
}
