import { findProject } from './lib/base/places.mjs';
import { tell } from './lib/base/terminal.ts';
import { command, main } from './lib/cli/command.ts';
import { print } from './lib/cli/print.ts';
import { canPrompt, confirm } from './lib/cli/prompt.ts';
import { parseWhen } from './lib/dashboard/when.ts';
import { amountText, clean, cleaningText, planCleaning } from './lib/upkeep/clean.ts';
import { backupText } from './lib/workspace/backup.ts';

main(
  command('clean', 'Remove old runs, snapshots and leftover worktrees, but never the only copy of any work.')
    .option('--older-than <when>', 'which runs and proofs are old: 7d, 2026-01-31, now', '30d')
    .option('--yes', 'remove without asking')
    .action(async ({ olderThan, yes }: { olderThan: string; yes?: boolean }) => {
      const [project, before] = [findProject(), parseWhen(olderThan)];
      const plan = await planCleaning(project, before);
      const untouched = { removed: false, ...plan };
      if (plan.items.length === 0) return print(untouched, () => cleaningText(plan));
      if (!yes && !canPrompt()) {
        return print(
          untouched,
          () => `${cleaningText(plan)}\n\nNothing was removed. Add --yes to remove ${amountText(plan)}.`,
        );
      }
      tell(cleaningText(plan));
      if (!yes && !(await confirm(`\nRemove ${amountText(plan)}?`)))
        return print(untouched, () => 'Nothing was removed.');
      const done = await clean(project, before, plan);
      print({ removed: true, ...done }, () =>
        [`Removed ${amountText(done)}.`, ...done.backups.map(backupText)].join('\n'),
      );
    }),
);
