import { findProject } from './lib/base/places.mjs';
import { command, main } from './lib/cli/command.ts';
import { printRun, printRuns } from './lib/cli/status.ts';
import { findRun, listRuns } from './lib/run/store/runs.ts';

main(
  command('status', "Show where a run stands, or list this project's runs.")
    .argument('[run]', "a run's id, or `last`")
    .action((id: string | undefined) => {
      const project = findProject();
      if (id) printRun(findRun(project, id));
      else printRuns(listRuns(project));
    }),
);
