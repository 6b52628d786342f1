import { basename } from 'node:path';
import { findProject } from './lib/base/places.mjs';
import { command, main } from './lib/cli/command.ts';
import { currentHost } from './lib/cli/host.ts';
import { print } from './lib/cli/print.ts';
import { overviewOf } from './lib/dashboard/overview.ts';
import { dashboardReport } from './lib/dashboard/report.ts';
import { toTerminal } from './lib/dashboard/terminal.ts';
import { localDay, parseWhen, periodSince } from './lib/dashboard/when.ts';
import { savePage } from './lib/report/html/save.ts';

main(
  command('dashboard', 'Show what Conclave has done in this project, and what needs your attention.')
    .option('--since <when>', 'such as 24h, 30d, 2026-01-31 or all', '7d')
    .option('--html <file>', 'write one self-contained page; - is stdout')
    .action(async ({ since: when, html }: { since: string; html?: string }) => {
      const project = findProject();
      const since = parseWhen(when);
      const overview = overviewOf(project, since, currentHost(false).session);
      const report = dashboardReport(overview, {
        project: basename(project.root),
        period: periodSince(since),
      });
      if (html === undefined) return print(overview, () => toTerminal(report));
      const path = await savePage(html, report, `From the events and the blackboard, on ${localDay(new Date())}.`);
      if (path) print({ ...overview, html: path }, () => `${report.verdict.headline}\nThe page: ${path}`);
    }),
);
