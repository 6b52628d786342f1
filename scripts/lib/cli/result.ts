// What the commands print about a run that has ended.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { EXIT } from '../base/errors.ts';
import { findProject } from '../base/places.mjs';
import { rowsOf, rowsTold, tell } from '../base/terminal.ts';
import { blocksToMarkdown, inline, toMarkdown } from '../report/markdown.ts';
import { toScreen } from '../report/screen.ts';
import type { FinishedRun } from '../run/store/finished-run.ts';
import { untoldNotes } from '../run/store/handout.ts';
import { History } from '../run/store/history.ts';
import { readIntactPart } from '../run/store/journal.ts';
import { type Run, runFolder } from '../run/store/runs.ts';
import { type Bill, billOf, billText } from '../run/usage.ts';
import { backupText } from '../workspace/backup.ts';
import { cancelledText } from './cancelled.ts';
import { print } from './print.ts';

const SCREEN_ROWS = 40;
/** However much was told on the way, the verdict gets this many. */
const LEAST_ROWS = 16;

type Done = FinishedRun & { status: 'done' };

export const forTheUser = (notes: string[]): string[] =>
  notes.length > 0 ? [`Tell the user: ${notes.join('\n')}`] : [];

export function presentResult(run: Run, finished: FinishedRun): void {
  const history = new History(readIntactPart(run.journal));
  const hosted = history.start.host !== null;
  const notes = hosted && finished.status === 'done' ? untoldNotes(run, history.notes) : [];
  const saved = (finished.backups ?? []).map(backupText).filter((text) => !notes.some((note) => note.includes(text)));
  const backups = [...saved, ...(finished.unsaved ?? [])];
  if (finished.status === 'done') {
    print({ ...resultJson(finished), ...(hosted && { notes }) }, () =>
      [...forTheUser(notes), reportText(finished, hosted), ...backups].join('\n\n'),
    );
  } else {
    if (finished.status === 'failed') tell(`conclave: ${finished.error.problem}\n${finished.error.cure}`);
    print(resultJson(finished), () =>
      finished.status === 'failed' ? [`Run ${run.id} failed.`, ...backups].join('\n') : cancelledText(run, finished),
    );
  }
  process.exitCode = finished.status === 'cancelled' ? EXIT.noResult : finished.exitCode;
}

export function resultJson(finished: FinishedRun): object {
  const { run, status, backups, unsaved } = finished;
  const usage = usageOf(finished);
  if (status === 'done')
    return { run, status, steps: [], ...finished.result, usage, backups, unsaved, report: reportFile(finished) };
  return { run, status, steps: [], ...(status === 'failed' && { error: finished.error }), usage, backups, unsaved };
}

export const reportFile = ({ root, run }: FinishedRun): string =>
  join(runFolder(findProject(existsSync(root) ? root : undefined), run), 'report.md');

/** The first release counted only the calls. */
const usageOf = ({ usage, calls }: FinishedRun): Bill => usage ?? billOf(calls, calls > 0 ? [null] : []);

/** A host, which knows the subject, gets the verdict; a terminal one screen, and a pipe everything. */
function reportText(finished: Done, hosted: boolean): string {
  const report = finished.shown ?? finished.report;
  const cost = `Used ${billText(usageOf(finished))}.`;
  if (process.stdout.isTTY && !hosted) {
    const last = `${cost} The whole report: conclave report ${finished.run}`;
    return `${toScreen(report, Math.max(LEAST_ROWS, SCREEN_ROWS - rowsTold()) - rowsOf(last) - 1)}\n\n${last}`;
  }
  const { headline, blocks } = report.verdict;
  const body = hosted ? `# ${inline(headline)}\n\n${blocksToMarkdown(blocks)}\n` : toMarkdown(report);
  return `${body}\n${cost} Run ${finished.run}. The whole report: ${reportFile(finished)}`;
}
