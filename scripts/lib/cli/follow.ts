import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Option } from 'commander';
import { noResult } from '../base/errors.ts';
import { launcherPath } from '../base/places.mjs';
import { startDetached } from '../process/detached.ts';
import { exitOnSignals } from '../process/process-tree.ts';
import { isHandedOut } from '../run/store/handout.ts';
import { wakeHolder } from '../run/store/holder.ts';
import { unread } from '../run/store/inbox.mjs';
import type { Start } from '../run/store/journal.ts';
import type { Run } from '../run/store/runs.ts';
import { readStatus, type Unfinished } from '../run/store/status.ts';
import { cannotResume, isOutdated } from '../run/store/versions.ts';
import { wholeNumber } from './command.ts';
import { present } from './present.ts';
import { Progress } from './progress.ts';
import { askAtTerminal, canPrompt } from './prompt.ts';

export const WORKER_FLAG = '--worker';

/** Under the two minutes after which hosts move a command to the background. */
const HOST_WAIT_S = 100;
const POLL_MS = 100;
/** A run that is driven here tells its own news and its end, so a look only renews the status line. */
const OWN_POLL_MS = 250;

export const waitFlag = (): Option =>
  new Option('--wait <seconds>', `with a host: wait this long for seats (default: ${HOST_WAIT_S})`).argParser(
    wholeNumber(0, 86_400),
  );

interface Following {
  wait?: number;
  /** Drives the run here. Without it, a worker process is started. */
  inProcess?: (onNews: Progress['tellNews']) => Promise<void>;
}

/** Keeps a worker on the run until it ends, needs the host, or has taken too long for a host; then prints that. */
export async function follow(run: Run, { wait = HOST_WAIT_S, inProcess }: Following = {}): Promise<void> {
  const began = Date.now();
  const deadline = began + wait * 1000;
  const progress = new Progress(run);
  wakeHolder(run);
  // Another process's news is likeliest at first.
  const pause = (): number => (inProcess ? OWN_POLL_MS : Math.min(POLL_MS, 5 + (Date.now() - began) / 100));
  let worker: Promise<void> | undefined;
  try {
    for (;;) {
      const mail = unread(run).length > 0;
      const current = readStatus(run);
      progress.show(current);
      if (current.finished) return present(run, current);

      const move = nextMove(run, current, { mail, ownWorker: worker !== undefined, deadline });
      if (move === 'present') return present(run, current);
      if (move === 'ask') await askAtTerminal(run, current.history.openHostSteps());
      if (move === 'work') worker = inProcess?.(progress.tellNews) ?? startWorker(run, current.history.start);
      if (move === 'wait' && (await endsSoon(worker, pause()))) worker = undefined;
    }
  } finally {
    progress.close();
  }
}

function nextMove(
  run: Run,
  current: Unfinished,
  { mail, ownWorker, deadline }: { mail: boolean; ownWorker: boolean; deadline: number },
): 'work' | 'wait' | 'ask' | 'present' {
  const { status, held, history } = current;
  const { host } = history.start;
  if (isOutdated(current)) throw cannotResume(run, history.start);
  if (!held && !ownWorker) {
    if (mail || status === 'interrupted') return 'work';
    return !host && canPrompt() ? 'ask' : 'present';
  }
  if (!host || !held || mail) return 'wait';
  const fresh = history.openHostSteps().some((hostStep) => !isHandedOut(run, hostStep));
  return fresh || history.idle || Date.now() >= deadline ? 'present' : 'wait';
}

async function endsSoon(worker: Promise<void> | undefined, ms: number): Promise<boolean> {
  let timer: NodeJS.Timeout | undefined;
  const pause = new Promise<boolean>((resolve) => {
    timer = setTimeout(resolve, ms, false);
  });
  return Promise.race([pause, worker?.then(() => true) ?? pause]).finally(() => clearTimeout(timer));
}

/** A host's run outlives the command that began it. A terminal's stops with Ctrl-C, as the user expects. */
async function startWorker(run: Run, { command, host }: Start): Promise<void> {
  const log = join(run.state, 'worker.log');
  const { exited, stop } = startDetached([launcherPath, command, WORKER_FLAG, run.id], log);
  if (!host) {
    exitOnSignals();
    process.once('exit', stop);
  }
  if ((await exited) === 0) return;
  const [problem, ...cure] = readFileSync(log, 'utf8').replace('conclave: ', '').trim().split('\n');
  throw noResult(problem || "The run's worker was stopped.", cure.join('\n') || `\`conclave next ${run.id}\` goes on.`);
}
