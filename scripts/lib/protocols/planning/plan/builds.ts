// The runs that build a plan, or have built it.
import { hasEnded } from '../../../run/store/finished-run.ts';
import { History } from '../../../run/store/history.ts';
import { post } from '../../../run/store/inbox.mjs';
import { readIntactPart } from '../../../run/store/journal.ts';
import { listRuns, type Run } from '../../../run/store/runs.ts';
import { type PlanFile, planRecord } from './file.ts';
import { taskLines } from './lock.ts';

export const historyOf = (run: Run): History => new History(readIntactPart(run.journal));

/** Newest first. A journal is read only when its turn comes. */
export function* buildsOf({ project, path }: PlanFile, wanted: (run: Run) => boolean): Generator<[Run, History]> {
  for (const run of listRuns(project).filter(wanted)) {
    const history = historyOf(run);
    const { protocol, subject, root } = history.start;
    if (protocol === 'implement' && subject === path && root === project.root) yield [run, history];
  }
}

/** There is one at most: a second run would take the first one's edits for the user's own, and never check them. */
export const unfinishedBuild = (file: PlanFile): Run | undefined =>
  [...buildsOf(file, (run) => !hasEnded(run))][0]?.[0];

/** The tasks as this machine last saw them agreed: in the plan's record, or else when its running build began. */
export function agreedTasks(file: PlanFile): string[] {
  const run = unfinishedBuild(file);
  const built = run ? (historyOf(run).start.input as { file: PlanFile }).file : file;
  return planRecord(file)?.tasks ?? taskLines(built.plan);
}

/** After an amendment, so that a task that is ready and that no builder has yet is held against the new plan. */
export function alertBuild(file: PlanFile): void {
  const run = unfinishedBuild(file);
  if (run) post(run, { type: 'signal', text: 'continue' });
}
