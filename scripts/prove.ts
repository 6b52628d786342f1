import { existsSync, realpathSync } from 'node:fs';
import { relative, resolve, sep } from 'node:path';
import { Option } from 'commander';
import { badInput, EXIT } from './lib/base/errors.ts';
import { isInside } from './lib/base/files.ts';
import { findProject, type Project } from './lib/base/places.mjs';
import { command, main, repeated, seconds } from './lib/cli/command.ts';
import { print } from './lib/cli/print.ts';
import { observeProcessTrees } from './lib/process/process-tree.ts';
import { prove } from './lib/proof/prove.ts';
import { noteRunning } from './lib/proof/sides/lease.ts';
import { DEFAULT_TIMEOUT_MS } from './lib/proof/sides/side.ts';
import { checkProof } from './lib/proof/store.ts';
import { checkText, proofText, showProgress } from './lib/proof/terminal.ts';
import { captureTree, resolveRevision } from './lib/workspace/trees.ts';

main(
  command('prove', 'Check that a fix mends a bug: the reproducer must fail before it and pass after.')
    .option('--repro <command>', 'fails while the bug is there')
    .option('--expect <regex>', "what the failure's output must match")
    .option('--suite <command>', 'the tests that the fix must not break')
    .option('--setup <command>', 'builds or installs on each side')
    .option('--base <revision>', 'the code without the fix', 'HEAD')
    .option('--test-file <path>', 'a further file or folder of the reproducer; may be repeated', repeated)
    .option('--flaky', 'keep trying, for up to 200 turns, when the base passes')
    .option('--copy', 'copy installed packages instead of hard-linking them')
    .option('--timeout <seconds>', 'for each command', seconds, DEFAULT_TIMEOUT_MS / 1000)
    .addOption(new Option('--check [id]', 'tell whether a stored proof still holds').conflicts('repro'))
    .action(async ({ check, repro, base, testFile = [], timeout, expect, suite, setup, flaky, copy }) => {
      const project = findProject();
      if (check) return printCheck(project, check === true ? undefined : check);
      if (!repro?.trim()) {
        throw badInput('There is no reproducer.', 'Give a command that fails while the bug is there, with --repro.');
      }
      const testFiles = testFile.map((path: string) => inProject(project, path));
      const [{ tree }, fix] = await Promise.all([resolveRevision(project, base), captureTree(project)]);
      observeProcessTrees(noteRunning);
      const proof = await prove(project, {
        holder: 'prove',
        base: tree,
        fix,
        repro,
        expect,
        suite,
        setup,
        testFiles,
        flaky,
        copy,
        folder: inProject(project, '.'),
        strict: true,
        timeoutMs: timeout * 1000,
        onProgress: showProgress,
      }).finally(() => showProgress(''));
      print(proof, () => proofText(proof));
      if (proof.verdict !== 'proven')
        process.exitCode = proof.verdict === 'inconclusive' ? EXIT.noResult : EXIT.checkFailed;
    }),
);

async function printCheck(project: Project, id: string | undefined): Promise<void> {
  const result = await checkProof(project, id);
  print(result, () => checkText(result));
  if (!result.holds) process.exitCode = EXIT.checkFailed;
}

function inProject({ root }: Project, path: string): string {
  const real = existsSync(path) && realpathSync(resolve(path));
  if (real && isInside(root, real)) return relative(root, real).replaceAll(sep, '/') || '.';
  throw badInput(`There is no ${path} in this project.`, 'Give --test-file a path from the current folder.');
}
