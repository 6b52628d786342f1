import { explainError } from '../base/errors.ts';
import { columns } from '../base/terminal.ts';
import { clip } from '../base/text.ts';
import { runningText } from '../process/running.ts';
import { hasEnded } from '../run/store/finished-run.ts';
import type { Run } from '../run/store/runs.ts';
import { type RunStatus, readRunningCommands, readStatus } from '../run/store/status.ts';
import { cannotResume, isOutdated } from '../run/store/versions.ts';
import { commandJson, stepJson } from './present.ts';
import { print } from './print.ts';
import { reportFile, resultJson } from './result.ts';

const RECENT_RUNS = 10;

export function printRun(run: Run): void {
  const current = readStatus(run);
  const summary = summarise(run, current);
  const title = `Run ${run.id} (${summary.protocol}) is ${current.status}: ${summary.subject}`;
  if (current.finished) {
    const { finished } = current;
    const detail =
      finished.status === 'done' ? [finished.report.verdict.headline, `The report: ${reportFile(finished)}`] : [];
    print({ ...summary, ...resultJson(finished) }, () =>
      [title, ...detail, ...(finished.status === 'failed' ? Object.values(finished.error) : [])].join('\n'),
    );
    return;
  }
  const running = current.held ? current.history.openCalls().map(({ step }) => step) : [];
  const commands = readRunningCommands(run, current);
  const rows = [
    ...commands.map((command) => ['running for', runningText(command)]),
    ...running.map((step) => [step, 'a seat is at work']),
    ...summary.steps.map(({ id, agent }) => [id, `waits for ${agent ?? 'the user'}`]),
  ];
  const { start } = current.history;
  const next = isOutdated(current) ? cannotResume(run, start).message : `\`conclave next ${run.id}\` goes on.`;
  const lines = [title, columns(rows, { indent: '  ' }), next];
  print({ ...summary, running, running_commands: commands.map(commandJson) }, () => lines.filter(Boolean).join('\n'));
}

/** Every unfinished run and the latest others. The JSON also describes the newest at its top. */
export function printRuns(all: Run[]): void {
  const runs = all.filter((run, at) => at < RECENT_RUNS || !hasEnded(run)).map(summariseOrExplain);
  const rows = runs.map(({ run, protocol, status, subject }) => [run, protocol, status, clip(subject, 80)]);
  print({ run: null, status: null, steps: [], ...runs[0], runs }, () =>
    runs.length > 0 ? columns(rows) : 'This project has no runs yet. `conclave council "QUESTION"` starts one.',
  );
}

function summarise(run: Run, current: RunStatus) {
  const { protocol, subject } = current.finished ?? current.history.start;
  const steps = current.finished ? [] : current.history.openHostSteps().map(stepJson);
  return { run: run.id, status: current.status, protocol, subject, steps };
}

/** One damaged run must not hide the others. */
function summariseOrExplain(run: Run): ReturnType<typeof summarise> {
  try {
    return summarise(run, readStatus(run));
  } catch (error) {
    return { run: run.id, status: 'interrupted', protocol: '?', subject: explainError(error).problem, steps: [] };
  }
}
