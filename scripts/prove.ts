import { existsSync, realpathSync } from 'node:fs';
import { relative, resolve, sep } from 'node:path';
import { Option } from 'commander';
import { badInput, EXIT } from './lib/base/errors.ts';
import { isInside } from './lib/base/files.ts';
import { findProject, type Project } from './lib/base/places.mjs';
import { tell } from './lib/base/terminal.ts';
import { command, main, namedSuite, repeated, seconds } from './lib/cli/command.ts';
import { print } from './lib/cli/print.ts';
import { observeProcessTrees } from './lib/process/process-tree.ts';
import { prove } from './lib/proof/prove.ts';
import { noteRunning } from './lib/proof/sides/leases.ts';
import { DEFAULT_TIMEOUT_MS } from './lib/proof/sides/start-command.ts';
import { checkProof } from './lib/proof/store.ts';
import { checkText, commandsText, proofText, showingProgress } from './lib/proof/terminal.ts';
import { type CommandsRequest, findCommands } from './lib/runners/find-commands.ts';
import { requireSandbox } from './lib/sandbox/sandbox.ts';
import { leftOutNotice } from './lib/workspace/secret-files.ts';
import { captureTree, resolveRevision } from './lib/workspace/trees.ts';

interface Flags {
  repro?: string;
  expect?: string;
  suite?: string;
  setup?: string;
  base: string;
  testFile?: string[];
  sourceFile?: string[];
  flaky?: boolean;
  copy?: boolean;
  sandbox?: boolean;
  timeout: number;
  dryRun?: boolean;
  check?: string | true;
}

main(
  command('prove', 'Check that a fix mends a bug: the reproducer must fail before it and pass after.')
    .option('--repro <command>', 'fails while the bug is there (default: the changed tests)')
    .option('--expect <regex>', "what the failure's output must match")
    .option(
      '--suite <command>',
      "the tests that the fix must not break; `auto` finds the project's (default without --repro)",
    )
    .option('--setup <command>', 'builds or installs on each side')
    .option('--base <revision>', 'the code without the fix', 'HEAD')
    .option('--test-file <path>', 'a further file or folder of the reproducer; may be repeated', repeated)
    .option('--source-file <path>', 'a file or folder of the fix that looks like a test; may be repeated', repeated)
    .option('--flaky', 'keep trying, for up to 200 runs, when the base passes')
    .option('--copy', 'copy installed packages instead of hard-linking them')
    .option('--sandbox', 'run the commands with no network, no secrets and no way to your files')
    .option('--timeout <seconds>', 'for each command', seconds, DEFAULT_TIMEOUT_MS / 1000)
    .option('--dry-run', 'print the commands, and run none')
    .addOption(new Option('--check [id]', 'tell whether a stored proof still holds').conflicts(['repro', 'dryRun']))
    .action((flags: Flags) =>
      flags.check ? printCheck(findProject(), flags.check) : printProof(findProject(), flags),
    ),
);

async function printProof(project: Project, flags: Flags): Promise<void> {
  const { expect, setup, flaky, copy, sandbox, timeout } = flags;
  const files = givenFiles(project, flags);
  if (sandbox) await requireSandbox();
  const [{ tree: base }, fix] = await Promise.all([resolveRevision(project, flags.base), captureTree(project)]);
  const notice = leftOutNotice();
  if (notice) tell(notice);
  const { repro, suite } = await commandsFor(project, flags, { ...files, base, tree: fix });
  if (flags.dryRun) {
    const commands = { repro, suite: suite ?? null, setup: setup ?? null };
    return print({ commands }, () => commandsText(commands));
  }

  observeProcessTrees(noteRunning);
  const job = { holder: 'prove', setup, copy, sandbox, timeoutMs: timeout * 1000 };
  const request = { ...job, ...files, base, fix, repro, expect, flaky, suite, strict: true };
  const proof = await showingProgress((onProgress) => prove(project, { ...request, onProgress }));
  print(proof, () => proofText(proof));
  if (proof.verdict === 'proven') return;
  process.exitCode = proof.verdict === 'inconclusive' ? EXIT.noResult : EXIT.checkFailed;
}

/** The commands that were given, and the project's own for those that were left to us. */
async function commandsFor(
  project: Project,
  flags: Flags,
  request: CommandsRequest,
): Promise<{ repro: string; suite?: string }> {
  const giveRepro = 'a command that fails while the bug is there, with --repro';
  if (flags.repro?.trim() === '') throw badInput('The reproducer is empty.', `Give ${giveRepro}.`);
  const findsSuite = flags.suite === undefined ? !flags.repro : namedSuite(flags.suite) === undefined;
  if (flags.repro && !findsSuite) return { repro: flags.repro, suite: flags.suite };

  const found = await findCommands(project, request);
  const [repro, suite] = [flags.repro ?? found.repro, findsSuite ? found.suite : flags.suite];
  if (repro === null) {
    const committed = `If the fix is committed, name a revision from before it, as in --base ${flags.base}~1.`;
    const cure = `Name a test that shows the bug with --test-file, or give ${giveRepro}.`;
    throw badInput(
      `There is no reproducer. ${found.reasons.repro}`,
      request.base === request.tree ? `${committed} ${cure}` : cure,
    );
  }
  if (suite === null) throw badInput(`There is no suite. ${found.reasons.suite}`, 'Give its command with --suite.');
  return { repro, suite };
}

async function printCheck(project: Project, id: string | true): Promise<void> {
  const result = await checkProof(project, id === true ? undefined : id);
  print(result, () => checkText(result));
  if (!result.holds) process.exitCode = EXIT.checkFailed;
}

function givenFiles(project: Project, flags: Flags): { folder: string; testFiles: string[]; sourceFiles: string[] } {
  const inProject = (path: string, flag: string): string => {
    const real = existsSync(path) && realpathSync(resolve(path));
    if (real && isInside(project.root, real)) return relative(project.root, real).replaceAll(sep, '/') || '.';
    throw badInput(`There is no ${path} in this project.`, `Give ${flag} a path from the current folder.`);
  };
  const testFiles = (flags.testFile ?? []).map((path) => inProject(path, '--test-file'));
  const sourceFiles = (flags.sourceFile ?? []).map((path) => inProject(path, '--source-file'));
  const both = testFiles.find((path) => sourceFiles.includes(path));
  if (both) throw badInput(`${both} is given as a test and as source.`, 'Drop its --test-file or its --source-file.');
  return { folder: inProject('.', 'it'), testFiles, sourceFiles };
}
