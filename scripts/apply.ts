import { EXIT } from './lib/base/errors.ts';
import { findProject } from './lib/base/places.mjs';
import { listed } from './lib/base/text.ts';
import { type Application, applyFix } from './lib/change/apply.ts';
import { command, main } from './lib/cli/command.ts';
import { print } from './lib/cli/print.ts';
import { findRun } from './lib/run/store/runs.ts';
import { backupText } from './lib/workspace/backup.ts';

main(
  command('apply', "Merge a run's fix into your working tree, and remove its worktrees.")
    .argument('<run>', "a run's id, or `last`")
    .option('--seat <key>', "take this seat's fix, where `fix` has no winner or you prefer another")
    .action(async (id: string, { seat }: { seat?: string }) => {
      const run = findRun(findProject(), id);
      const applied = await applyFix(run, seat);
      print({ run: run.id, status: 'done', steps: [], ...applied }, () => describe(run.id, applied));
      if (!applied.merged) process.exitCode = EXIT.checkFailed;
    }),
);

function describe(run: string, applied: Application): string {
  if (!applied.merged) {
    return `Nothing was changed: the fix clashes with your later edits to ${listed(applied.conflicts)}.
Set those edits aside and run \`conclave apply ${run}\` again, or merge its patch in .conclave/runs/${run} by hand.`;
  }
  const proof = applied.proof_holds
    ? 'This is the very tree that was proven.'
    : 'Your tree has other edits that the proof did not see; `conclave prove` can check it as it is now.';
  const trust = applied.proven ? proof : 'The change is unproven.';
  return [
    `Merged ${listed(applied.paths) || 'nothing'} into your working tree, uncommitted. ${trust}`,
    ...(applied.skipped.length > 0
      ? [`Skipped, as outside your sparse checkout or a submodule: ${listed(applied.skipped)}. Change those with git.`]
      : []),
    ...applied.backups.map(backupText),
  ].join('\n');
}
