import { loadConfig } from '../../base/config.ts';
import { writeText } from '../../base/files.ts';
import type { Seat, Usage } from '../../seats/seat.ts';
import { ensureSnapshot, type Snapshot } from '../../workspace/snapshot.ts';
import type { AgentFailure, AgentStep } from '../agent.ts';
import { SEAT_TIMEOUT_S } from '../brief/compose.ts';
import { modelFor } from '../brief/roles.ts';
import { isHandedOut } from '../store/handout.ts';
import { attemptKey } from '../store/history.ts';
import type { Reply } from '../store/journal.ts';
import { priced, priceOf } from '../usage.ts';
import type { Worker } from './worker.ts';

export interface Asking {
  step: string;
  attempt: number;
  spec: AgentStep<unknown>;
  brief: string;
}

const WITHDRAWN: AgentFailure = { kind: 'withdrawn', reason: 'given up, as the user asked' };

/** Makes one model call, within the run's budget, and records what came back. */
export async function getReply(worker: Worker, asked: Asking): Promise<Reply> {
  const { step, attempt, spec } = asked;
  const [seat, snapshot] = [spec.player?.seat, spec.workspace?.snapshot];
  if (worker.signalled(spec.until)) return fail(worker, asked, WITHDRAWN);
  if (!worker.history.calls.has(attemptKey(asked))) {
    const { callsLeft, cap = 'the limit on model calls' } = worker.history.spending();
    if (callsLeft <= 0) return fail(worker, asked, { kind: 'no-calls-left', reason: `${cap} was reached` });
    worker.record({ type: 'call', step, attempt, seat: seat?.key });
  }
  if (snapshot) await worker.prepare(() => restore(worker, snapshot));
  if (!worker.history.hostSteps.has(attemptKey(asked))) writeText(worker.stepFiles(step, attempt).brief, asked.brief);
  return seat ? fromSeat(worker, asked, seat) : fromHost(worker, asked);
}

async function fromSeat(worker: Worker, asked: Asking, seat: Seat): Promise<Reply> {
  const { step, attempt, spec, brief } = asked;
  const { workspace } = spec;
  if (!workspace) throw new Error(`The step ${step} has a seat and no workspace.`);
  const withdrawal = new AbortController();
  if (spec.until) worker.when(() => worker.signalled(spec.until) || undefined).then(() => withdrawal.abort());
  const signal = AbortSignal.any([worker.abort, withdrawal.signal]);
  const timeoutMs = (spec.timeout ?? SEAT_TIMEOUT_S) * 1000;

  const { project } = worker;
  const request = { brief, timeoutMs, signal };
  const reply = await worker.busy(async () => {
    if (workspace.access === 'edit') {
      const { editBySeat } = await import('./edit-by-seat.ts');
      return editBySeat(project, attemptKey(asked), seat, { ...request, folder: workspace.folder });
    }
    const { askSeat } = await import('../../seats/ask.ts');
    const { folder, dependencies } = workspace.snapshot;
    return askSeat(seat, { ...request, folder, alsoRead: dependencies }, project);
  });
  const model = reply.ok ? reply.model : null;
  const usage = reply.usage ? priced(reply.usage, priceOf(loadConfig(project), seat, model ?? seat.model)) : null;
  if (!reply.ok)
    return fail(worker, asked, withdrawal.signal.aborted ? WITHDRAWN : reply, reply.ms, usage ?? undefined);
  const { text, ms } = reply;
  return worker.record({ type: 'answer', step, attempt, text, model, usage, ms });
}

async function fromHost(worker: Worker, asked: Asking): Promise<Reply> {
  const { step, attempt, spec } = asked;
  const { host } = worker.history.start;
  const { snapshot, folder = worker.project.root } = spec.workspace ?? {};
  if (!host?.subagents) throw new Error(`The step ${step} has neither a seat nor a host.`);
  worker.sendToHost({
    step,
    attempt,
    kind: 'agent',
    agent: `conclave:${spec.role}`,
    model: modelFor(worker.project, host, spec),
    ...worker.stepFiles(step, attempt),
    folders: snapshot ? [snapshot.folder, ...snapshot.dependencies] : [folder],
    continues: attempt === 1 ? spec.continues : undefined,
  });
  const isWithdrawn = (): boolean =>
    worker.signalled(spec.until) ||
    (attempt === 1 && worker.signalled(spec.untilStarted) && !isHandedOut(worker.run, asked));
  const reply = await worker.when(
    () => worker.history.replies.get(attemptKey(asked)) ?? (isWithdrawn() ? null : undefined),
  );
  return reply ?? fail(worker, asked, WITHDRAWN);
}

function fail(
  worker: Worker,
  { step, attempt }: Asking,
  { kind, reason, cure }: AgentFailure,
  ms = 0,
  usage?: Usage,
): Reply {
  return worker.record({ type: 'failure', step, attempt, kind, reason, cure, ms, usage });
}

const restoring = new Map<string, Promise<void>>();

/** The user's cache may have been wiped since the snapshot was taken. Parallel steps share one look. */
function restore({ project, run }: Worker, snapshot: Snapshot): Promise<void> {
  const { folder } = snapshot;
  const look =
    restoring.get(folder) ?? ensureSnapshot(project, snapshot, run.id).finally(() => restoring.delete(folder));
  restoring.set(folder, look);
  return look;
}
