// Which worker holds a run. Each takes the next number by creating that file, so two successors cannot both win, and
// none is displaced by a time-out: laptops sleep.
import { appendFileSync, existsSync, linkSync, rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode } from '../../base/errors.ts';
import { writeText } from '../../base/files.ts';
import { isAlive, ownIdentity } from '../../process/identity.mjs';
import { endOrphans, observeProcessTrees } from '../../process/process-tree.ts';
import { holderFile, lastHolder } from './last-holder.mjs';
import type { Run } from './runs.ts';

/** Continues a worker that was suspended, as by Ctrl-Z, so that it can read its inbox. */
export function wakeHolder(run: Run): void {
  const [worker] = lastHolder(run).processes;
  if (worker && isAlive(worker) && process.platform !== 'win32') process.kill(worker.pid, 'SIGCONT');
}

/** Takes the run and ends what a dead worker left running. Returns the release, or nothing if the run is held. */
export function hold(run: Run): (() => void) | undefined {
  const { number, processes } = lastHolder(run);
  const [worker, ...orphans] = processes;
  if (worker && isAlive(worker)) return undefined;
  for (const processTree of orphans) endOrphans(processTree);

  const file = holderFile(run, number + 1);
  const draft = join(run.state, 'workers', `draft-${process.pid}`);
  try {
    writeText(draft, `${JSON.stringify(ownIdentity())}\n`);
    linkSync(draft, file);
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return undefined;
    throw error;
  } finally {
    rmSync(draft, { force: true });
  }

  observeProcessTrees((processTree) => appendFileSync(file, `${JSON.stringify(processTree)}\n`));
  return () => {
    observeProcessTrees(undefined);
    if (existsSync(file)) truncateSync(file);
  };
}
