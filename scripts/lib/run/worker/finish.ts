import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ensureStore, writeJson, writeText } from '../../base/files.ts';
import type { Project } from '../../base/places.mjs';
import { recordEvent } from '../../blackboard/events.ts';
import { toMarkdown } from '../../report/markdown.ts';
import { maskSecrets } from '../../secrets/mask.ts';
import { releaseSnapshots } from '../../workspace/snapshot.ts';
import { type Finish, writeFinishedRun } from '../store/finished-run.ts';
import type { History } from '../store/history.ts';
import { type Run, runFolder } from '../store/runs.ts';
import { backUpRun } from './protect-work.ts';

/** Ends a run. The stored result is written last, so a kill on the way leaves a run that `next` ends again. */
export async function finish(run: Run, project: Project, history: History, ending: Finish): Promise<void> {
  const { protocol, subject, root, at: started, command: skill } = history.start;
  const { calls, tokens, usage, ms } = history.spending();
  const key = `${run.id}/end`;
  const safekeeping = existsSync(root) && (await backUpRun(run, project, history));
  // A report quotes commands' output and models' answers, and is made to be passed on.
  const how =
    ending.status === 'done'
      ? { ...ending, ...(await maskSecrets(project, { report: ending.report, shown: ending.shown })) }
      : ending;

  if (existsSync(root)) {
    ensureStore(project);
    if (how.status === 'done') {
      const folder = runFolder(project, run.id);
      writeJson(join(folder, 'result.json'), { run: run.id, status: how.status, ...how.result, usage });
      writeText(join(folder, 'report.md'), toMarkdown(how.report));
    } else {
      const { remember } = await import('../../blackboard/memory.ts');
      await remember(project, { key, run: run.id, status: how.status });
    }
    if (how.status === 'failed') recordEvent(project, 'error_encountered', { run: run.id, skill, kind: 'failed' }, key);
    const outcome = how.status === 'done' ? how.outcome : how.status;
    recordEvent(project, 'task_completed', { run: run.id, skill, outcome, ms, calls, tokens }, key);
    await releaseSnapshots(project, run.id);
  }
  writeFinishedRun(run, {
    run: run.id,
    protocol,
    subject,
    root,
    started,
    ended: new Date().toISOString(),
    calls,
    tokens,
    usage,
    ...safekeeping,
    ...how,
  });
}
