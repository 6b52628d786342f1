import { findProject } from './lib/base/places.mjs';
import { cancelledText } from './lib/cli/cancelled.ts';
import { command, main } from './lib/cli/command.ts';
import { print } from './lib/cli/print.ts';
import { readFinishedRun } from './lib/run/store/finished-run.ts';
import { findRun } from './lib/run/store/runs.ts';
import { cancelRun } from './lib/run/worker/cancel.ts';

main(
  command(
    'cancel',
    'End a run and its processes. Its answers and edits are kept, and what they wrote over is backed up.',
  )
    .argument('<run>', "a run's id, or `last`")
    .action(async (id: string) => {
      const project = findProject();
      const run = findRun(project, id);
      await cancelRun(run, project);
      const finished = readFinishedRun(run);
      const { status, backups, unsaved } = finished ?? {};
      print({ run: run.id, status, steps: [], backups, unsaved }, () =>
        finished?.status === 'cancelled'
          ? cancelledText(run, finished)
          : `Run ${run.id} had already ended (${status}).`,
      );
    }),
);
