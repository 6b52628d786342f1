import { existsSync } from 'node:fs';
import { Option } from 'commander';
import { badInput } from './lib/base/errors.ts';
import { findProject, type Project } from './lib/base/places.mjs';
import { command, main } from './lib/cli/command.ts';
import { print } from './lib/cli/print.ts';
import { keptDecision, runReport } from './lib/dashboard/run-report.ts';
import { savePage } from './lib/report/html/save.ts';
import { toMarkdown } from './lib/report/markdown.ts';
import { findRun, type Run } from './lib/run/store/runs.ts';
import { maskSecrets } from './lib/secrets/mask.ts';

main(
  command('report', "Show a run's report, or save it as a page or a decision record.")
    .argument('<run>', "a run's id, or `last`")
    .option('--html <file>', 'write one self-contained page; - is stdout')
    .addOption(new Option('--adr', "write the decision as the project's next record, in MADR form").conflicts('html'))
    .action(async (id: string, { html, adr }: { html?: string; adr?: boolean }) => {
      const project = findProject();
      const run = findRun(project, id);
      if (adr) return writeRecord(project, run);
      const { status, report, colophon } = await maskSecrets(project, runReport(run));
      if (html === undefined) return print({ run: run.id, status, report }, () => toMarkdown(report));
      const path = await savePage(html, report, colophon);
      if (path) print({ run: run.id, status, html: path }, () => `${report.verdict.headline}\nThe page: ${path}`);
    }),
);

async function writeRecord(here: Project, run: Run): Promise<void> {
  const { decided, root } = keptDecision(run);
  const isOurs = run.state.startsWith(here.state);
  if (!isOurs && !existsSync(root)) throw badInput(`The run's project, ${root}, is gone.`, 'Move it back first.');
  const { recordDecision } = await import('./lib/report/adr.ts');
  const project = isOurs ? here : findProject(root);
  const { path, created } = await recordDecision(project, await maskSecrets(project, decided));
  print({ run: run.id, status: 'done', adr: path, created }, () =>
    created
      ? `Wrote ${path}\nIts status is "proposed". Change that to "accepted" once you agree.`
      : `This run has its record already: ${path}`,
  );
}
