import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ConclaveError, EXIT, errorCode, explainError, noResult } from '../../base/errors.ts';
import { findProject } from '../../base/places.mjs';
import { recordEvent } from '../../blackboard/events.ts';
import { exitOnSignals } from '../../process/process-tree.ts';
import { observeCommands } from '../../process/running.ts';
import { keepIgnoring } from '../../workspace/ignored-files.ts';
import { Dismissed, Halt } from '../flow.ts';
import type { Protocol } from '../protocol.ts';
import { type Finish, hasEnded } from '../store/finished-run.ts';
import { hold } from '../store/holder.ts';
import type { Start } from '../store/journal.ts';
import { currentJournal, type Run } from '../store/runs.ts';
import { writeRunningCommands } from '../store/status.ts';
import { cannotResume, howToEnd } from '../store/versions.ts';
import { finish } from './finish.ts';
import { perform } from './perform.ts';
import { replay } from './replay.ts';
import { Worker, type WorkerOptions } from './worker.ts';

/** Takes a run as far as it goes without the host. Does nothing if another worker holds it. */
export async function drive(run: Run, protocols: readonly Protocol[], options: WorkerOptions = {}): Promise<void> {
  exitOnSignals();
  const release = hold(run);
  if (!release) return;
  try {
    if (hasEnded(run)) return;
    const journal = currentJournal(run);
    if (options.visiting && !protocols.some(({ name }) => name === journal.start.protocol)) return;
    const protocol = protocolFor(run, journal.start, protocols);
    observeCommands((commands) => writeRunningCommands(run, commands));
    const worker = new Worker(run, findProject(journal.start.root), journal, options);
    keepIgnoring(worker.project.root, join(run.state, 'ignored.json'));
    const finished = await work(worker, protocol).finally(() => worker.close());
    if (finished) await finish(run, worker.project, worker.history, finished);
  } finally {
    release();
  }
}

async function work(worker: Worker, protocol: Protocol): Promise<Finish | undefined> {
  const { project, run, history } = worker;
  const { input, command: skill, host } = history.start;
  if (history.results.size === 0) {
    recordEvent(project, 'task_started', { run: run.id, skill, session: host?.session ?? null }, `${run.id}/start`);
  }

  let over = false;
  const conclusion = replay(
    protocol.flow(input as never),
    protocol.phases,
    (name, step) => perform(worker, name, step),
    (module) => worker.prepare(module),
  );
  const settle = (): void => {
    over = true;
  };
  conclusion.then(settle, settle);

  try {
    if ((await worker.serve(() => over)) === 'cancelled') return { status: 'cancelled' };
    return over ? { status: 'done', ...(await conclusion) } : undefined;
  } catch (error) {
    if (error instanceof Dismissed) return { status: 'cancelled' };
    const { problem, cure, exitCode } = explainError(error);
    const final = error instanceof Halt || (error instanceof ConclaveError && exitCode === EXIT.badInput);
    if (final) return { status: 'failed', error: { problem, cure }, exitCode };
    if (errorCode(error) !== 'ENOSPC')
      recordEvent(project, 'error_encountered', { run: run.id, skill, kind: 'interrupted' });
    if (process.env.CONCLAVE_DEBUG) console.error(error);
    throw noResult(problem, `${cure}\nThe run is kept: \`conclave next ${run.id}\` goes on from here.`);
  }
}

function protocolFor(run: Run, start: Start, protocols: readonly Protocol[]): Protocol {
  if (!existsSync(start.root)) throw noResult(`The run's project, ${start.root}, is gone.`, howToEnd(run));
  const protocol = protocols.find(({ name, version }) => name === start.protocol && version === start.version);
  if (protocol) return protocol;
  throw cannotResume(run, start);
}
