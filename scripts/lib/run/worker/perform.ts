import { plural } from '../../base/text.ts';
import { exposedNotice } from '../../workspace/ignored-files.ts';
import { leftOutNotice } from '../../workspace/secret-files.ts';
import { MAX_ATTEMPTS } from '../agent.ts';
import type { ActionContext, Step } from '../flow.ts';
import { askAgent, outcomeOf } from './ask-agent.ts';
import { askApproval, askQuestion } from './ask-user.ts';
import { protectWork } from './protect-work.ts';
import type { Worker } from './worker.ts';

type Result = { value?: unknown; note?: string; calls?: number };

/** A step's result: from the journal, or by doing the step and recording it. */
export async function perform(worker: Worker, name: string, step: Step): Promise<unknown> {
  const { value } =
    worker.history.results.get(name) ??
    worker.record({ type: 'result', step: name, ...(await doStep(worker, name, step)) });
  return step.kind === 'agent' ? outcomeOf(worker.history, name, value) : value;
}

async function doStep(worker: Worker, name: string, step: Step): Promise<Result> {
  const isSlow = step.kind === 'action' ? !step.quick : step.kind === 'agent' && step.spec.player?.seat;
  if (worker.options.visiting && isSlow) return worker.leaveUndone();
  switch (step.kind) {
    case 'action':
      return { value: await worker.busy(() => step.work(contextFor(worker, name))), note: leftOutNote(worker) };
    case 'agent':
      return { value: await protectWork(worker, name, step.spec, () => askAgent(worker, name, step.spec)) };
    case 'question':
      return { value: await askQuestion(worker, name, step.spec) };
    case 'approval':
      return askApproval(worker, name, step.spec);
    case 'note':
      return { note: step.text };
    case 'budget':
      return { calls: step.calls, note: budgetNote(worker, step) + uncappedNote(worker) };
  }
}

function contextFor({ project, run, folder, history, abort }: Worker, name: string): ActionContext {
  const { host, headless = false, attended, maxTokens, maxCost } = history.start;
  const signals = [...history.signals.values()];
  return {
    project,
    run: run.id,
    folder,
    began: Date.parse(history.start.at),
    key: `${run.id}/${name}`,
    host,
    headless,
    attended,
    caps: { maxTokens, maxCost },
    signals,
    spending: history.spending(),
    abort,
  };
}

/** Any action may capture a tree, so the files that were left out of one are named here for all protocols. */
function leftOutNote({ history }: Worker): string | undefined {
  return [leftOutNotice(), exposedNotice()].find((notice) => notice && !history.notes.includes(notice));
}

function budgetNote({ history }: Worker, { calls, likely = calls }: { calls: number; likely?: number }): string {
  const { maxCalls } = history.start;
  const made = history.calls.size;
  const planned = `Up to ${plural(calls, made > 0 ? 'more model call' : 'model call')}${likely < calls ? `, likely ${likely}` : ''}`;
  const worst = calls * MAX_ATTEMPTS;
  if (maxCalls !== null && maxCalls < made + worst) return `${planned}; --max-calls stops the run at ${maxCalls}.`;
  return made > 0 ? `${planned}.` : `${planned} (${worst} if every answer had to be sent back twice).`;
}

function uncappedNote({ history: { start, calls } }: Worker): string {
  const capped = start.maxTokens !== undefined || start.maxCost !== undefined;
  return capped && start.host?.subagents && calls.size === 0
    ? " The caps on tokens and cost cannot be measured for the host's subagents."
    : '';
}
