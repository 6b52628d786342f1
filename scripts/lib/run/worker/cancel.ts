import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { findProject, type Project } from '../../base/places.mjs';
import { hasEnded } from '../store/finished-run.ts';
import { History } from '../store/history.ts';
import { hold, wakeHolder } from '../store/holder.ts';
import { post } from '../store/inbox.mjs';
import { readIntactPart } from '../store/journal.ts';
import type { Run } from '../store/runs.ts';
import { finish } from './finish.ts';

/** Ends a run and its processes, through its worker if it has one. It needs neither the protocol nor a whole journal. */
export async function cancelRun(run: Run, nearby: Project): Promise<void> {
  if (!hasEnded(run)) post(run, { type: 'cancel' });
  wakeHolder(run);
  while (!hasEnded(run)) {
    const release = hold(run);
    if (!release) {
      await sleep(25);
      continue;
    }
    try {
      const history = new History(readIntactPart(run.journal));
      const project = existsSync(history.start.root) ? findProject(history.start.root) : nearby;
      if (!hasEnded(run)) await finish(run, project, history, { status: 'cancelled' });
    } finally {
      release();
    }
  }
}
