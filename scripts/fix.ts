import { relative, sep } from 'node:path';
import { Option } from 'commander';
import { badInput } from './lib/base/errors.ts';
import { findProject } from './lib/base/places.mjs';
import { shellWord } from './lib/base/text.ts';
import { type BugFlags, MAX_PROBLEM_BYTES, readBug } from './lib/cli/bug.ts';
import { commaList, command, seconds, wholeNumber } from './lib/cli/command.ts';
import { trustOf, withEditingFlags } from './lib/cli/headless.ts';
import { textOrStdin } from './lib/cli/input.ts';
import { protocolMain, startRun } from './lib/cli/runs.ts';
import { fix } from './lib/protocols/fix/protocol.ts';
import type { FixInput } from './lib/protocols/fix/start.ts';
import type { findingProblem } from './lib/protocols/review/ledger.ts';

interface FixFlags extends BugFlags, Pick<FixInput, 'seats' | 'candidates' | 'apply'> {
  finding?: string;
  ledger?: string;
}

protocolMain(
  withEditingFlags(command('fix', 'Have a model fix a bug, and get a patch that code has proven.'))
    .argument('[problem]', 'what goes wrong, or a log; `-` for stdin')
    .option('--file <file>', 'read the problem from a file')
    .addOption(new Option('--finding <id>', "take a review's finding as the problem").conflicts('file'))
    .option('--ledger <file>', "where that review keeps its findings (default: the branch's own)")
    .option('--repro <command>', 'fails while the bug is there (default: a model writes a test)')
    .option('--expect <regex>', 'what its failure prints')
    .option('--flaky', 'the bug shows only at times')
    .option('--suite <command>', "runs all tests (default: the project's own)")
    .option('--build <command>', "builds the project (default: the project's own)")
    .option('--lint <command>', "lints it (default: the project's own)")
    .option('--setup <command>', 'installs or builds before each check; it alone gets the network')
    .option('--timeout <seconds>', 'for each command', seconds)
    .option('--seats <keys>', 'who tries, strongest first (default: the usable ones)', commaList)
    .option('--candidates <n>', 'have this many fix it at once, and test each other', wholeNumber(1, 8), 1)
    .option('--apply', 'merge the fix into your working tree, if the outcome is `fixed`')
    .action(async (text: string | undefined, flags: FixFlags) => {
      const { seats, candidates, apply, seatTimeout } = flags;
      const finding = await readFinding(flags);
      const {
        problem,
        expect,
        flaky,
        timeout,
        checks = {},
      } = await readBug(
        finding
          ? [finding.problem, text && (await textOrStdin(text, MAX_PROBLEM_BYTES))].filter(Boolean).join('\n\n')
          : text,
        flags,
      );
      const repro = fromRoot('repro', flags.repro);
      const [suite, build, lint, setup] = (['suite', 'build', 'lint', 'setup'] as const).map((flag) =>
        fromRoot(flag, checks[flag]),
      );
      const given = { problem, repro, expect, flaky, timeout, checks: { suite, build, lint, setup } };
      const test = repro ? undefined : finding?.test;
      const written = test && { repro: test.command, files: { [test.path]: test.content } };
      const input: FixInput = { ...given, ...written, seats, candidates, apply, seatTimeout, trust: trustOf(flags) };
      await startRun(fix, { command: 'fix', subject: problem, input, flags });
    }),
  [fix],
);

async function readFinding({ finding, ledger }: FixFlags): Promise<ReturnType<typeof findingProblem> | undefined> {
  if (finding !== undefined) {
    const { branchLedger, findingProblem } = await import('./lib/protocols/review/ledger.ts');
    return findingProblem(ledger ?? (await branchLedger(findProject())), finding);
  }
  if (ledger !== undefined) throw badInput('--ledger is of use only with --finding.', 'Name the finding, such as F1.');
  return undefined;
}

/** A run's commands start at the project's root, and the user's were typed for the current folder. */
function fromRoot(flag: string, line: string | undefined): string | undefined {
  if (line === undefined) return undefined;
  if (!line.trim()) throw badInput(`--${flag} is empty.`, 'Give it a command, or leave the flag out.');
  const folder = relative(findProject().root, process.cwd()).replaceAll(sep, '/');
  return folder ? `cd ${shellWord(folder)} && ${line}` : line;
}
