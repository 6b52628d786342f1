import { explainError } from '../base/errors.ts';
import { columns } from '../base/terminal.ts';
import { clip } from '../base/text.ts';
import { hasEnded } from '../run/store/finished-run.ts';
import type { Run } from '../run/store/runs.ts';
import { type Standing, standingOf } from '../run/store/status.ts';
import { endingJson, reportFile, stepJson } from './present.ts';
import { print } from './print.ts';

const RECENT_RUNS = 10;

export function printRun(run: Run): void {
  const standing = standingOf(run);
  const summary = summarise(run, standing);
  const title = `Run ${run.id} (${summary.protocol}) is ${standing.status}: ${summary.subject}`;
  if (standing.ending) {
    const { ending } = standing;
    const detail =
      ending.status === 'done' ? [ending.report.verdict.headline, `The report: ${reportFile(ending)}`] : [];
    print({ ...summary, ...endingJson(ending) }, () =>
      [title, ...detail, ...(ending.status === 'failed' ? Object.values(ending.error) : [])].join('\n'),
    );
    return;
  }
  const running = standing.held ? standing.history.openCalls().map(({ step }) => step) : [];
  const rows = [
    ...running.map((step) => [step, 'a seat is at work']),
    ...summary.steps.map(({ id, agent }) => [id, `waits for ${agent ?? 'the user'}`]),
  ];
  const lines = [title, columns(rows, '  '), `\`conclave next ${run.id}\` goes on.`];
  print({ ...summary, running }, () => lines.filter(Boolean).join('\n'));
}

/** Every unfinished run and the latest others. The JSON also describes the newest at its top. */
export function printRuns(all: Run[]): void {
  const runs = all.filter((run, at) => at < RECENT_RUNS || !hasEnded(run)).map(summariseOrExplain);
  const rows = runs.map(({ run, protocol, status, subject }) => [run, protocol, status, clip(subject, 80)]);
  print({ run: null, status: null, steps: [], ...runs[0], runs }, () =>
    runs.length > 0 ? columns(rows) : 'This project has no runs yet. `conclave council "QUESTION"` starts one.',
  );
}

function summarise(run: Run, standing: Standing) {
  const { protocol, subject } = standing.ending ?? standing.history.start;
  const steps = standing.ending ? [] : standing.history.openOffers().map(stepJson);
  return { run: run.id, status: standing.status, protocol, subject, steps };
}

/** One damaged run must not hide the others. */
function summariseOrExplain(run: Run): ReturnType<typeof summarise> {
  try {
    return summarise(run, standingOf(run));
  } catch (error) {
    return { run: run.id, status: 'interrupted', protocol: '?', subject: explainError(error).problem, steps: [] };
  }
}
