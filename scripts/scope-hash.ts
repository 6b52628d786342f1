import { badInput, EXIT } from './lib/base/errors.ts';
import { findProject } from './lib/base/places.mjs';
import { tell } from './lib/base/terminal.ts';
import { command, main } from './lib/cli/command.ts';
import { readInput } from './lib/cli/input.ts';
import { print } from './lib/cli/print.ts';
import { openPlan, type PlanFile } from './lib/protocols/planning/plan/file.ts';
import { hashesOf, lockOf } from './lib/protocols/planning/plan/lock.ts';
import { MAX_PLAN_BYTES, readPlan } from './lib/protocols/planning/plan/read.ts';
import { verificationText, verifyPlan } from './lib/protocols/planning/plan/verify.ts';

const program = command('scope-hash', "Compute, verify, check or amend a plan's scope lock.");

program
  .command('compute')
  .description('print the hash of the locked must-haves')
  .argument('<plan>', 'a plan file, or `-` for stdin')
  .action(async (given: string) => {
    const lock = lockOf((await open(given)).plan);
    const hashes = hashesOf(lock);
    print({ ...hashes, ...lock }, () => hashes.scope_hash);
  });

program
  .command('verify')
  .description('say whether the lock still holds')
  .argument('<plan>', 'a plan file, or `-` for stdin')
  .action(async (given: string) => {
    const file = await open(given);
    const found = await verifyPlan(file);
    print(found, () => verificationText(found, file.path));
    if (!found.ok) process.exitCode = EXIT.checkFailed;
  });

program
  .command('check')
  .description("verify, and hold the git diff against the plan's paths")
  .argument('<plan>', 'a plan file, or `-` for stdin')
  .option('--base <rev>', 'take in the commits since HEAD parted from this revision')
  .action(async (given: string, { base }: { base?: string }) => {
    const { checkScope, scopeText } = await import('./lib/protocols/planning/plan/check.ts');
    const opened = await open(given);
    // A plan that is kept outside any repository is held against the one that the command runs in.
    const file = opened.project.git ? opened : { ...opened, project: findProject(), path: given };
    const found = await checkScope(file, base);
    print(found, () => scopeText(found, file.path));
    if (!found.ok) process.exitCode = EXIT.checkFailed;
  });

program
  .command('amend')
  .description('lock a plan that you have edited on purpose, and record why')
  .argument('<plan>', 'a plan file')
  .requiredOption('--reason <text>', 'why the scope changes')
  .option('--yes', 'confirm without being asked')
  .action(async (given: string, { reason, yes = false }: { reason: string; yes?: boolean }) => {
    if (!reason.trim()) throw badInput('The reason is empty.', 'Say in a few words why the scope changes.');
    const { confirmAmendment } = await import('./lib/protocols/planning/plan/amend.ts');
    const { text, ...result } = await confirmAmendment(openPlan(given), reason, (changes) => askToAmend(changes, yes));
    print(result, () => text);
    if (!result.ok) process.exitCode = EXIT.checkFailed;
  });

main(program);

async function open(given: string): Promise<PlanFile> {
  if (given !== '-') return openPlan(given);
  const text = await readInput(given, MAX_PLAN_BYTES);
  return { project: findProject(), path: 'stdin', text, plan: readPlan(text, 'stdin') };
}

async function askToAmend(changes: string, yes: boolean): Promise<boolean> {
  tell(changes);
  const { canPrompt, confirm } = await import('./lib/cli/prompt.ts');
  return yes || (canPrompt() && (await confirm('Amend the plan?')));
}
