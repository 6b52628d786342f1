import { plural } from '../../base/text.ts';
import { MAX_ATTEMPTS } from '../agent.ts';
import type { ActionContext, Step } from '../flow.ts';
import { askAgent, outcomeOf } from './ask-agent.ts';
import { askApproval, askQuestion } from './ask-user.ts';
import type { Desk } from './worker.ts';

type Result = { value?: unknown; note?: string; calls?: number };

/** A step's result: from the journal, or by doing the step and recording it. */
export async function perform(desk: Desk, name: string, step: Step): Promise<unknown> {
  const { value } =
    desk.history.results.get(name) ?? desk.record({ type: 'result', step: name, ...(await doStep(desk, name, step)) });
  return step.kind === 'agent' ? outcomeOf(desk.history, name, value) : value;
}

async function doStep(desk: Desk, name: string, step: Step): Promise<Result> {
  switch (step.kind) {
    case 'action':
      return { value: await desk.busy(() => step.work(contextFor(desk, name))) };
    case 'agent':
      return { value: await askAgent(desk, name, step.spec) };
    case 'question':
      return { value: await askQuestion(desk, name, step.spec) };
    case 'approval':
      return { value: await askApproval(desk, name, step.spec) };
    case 'note':
      return { note: step.text };
    case 'budget':
      return { calls: step.calls, note: budgetNote(desk, step.calls) };
  }
}

function contextFor({ project, run, folder, history, abort }: Desk, name: string): ActionContext {
  const { host } = history.start;
  const signals = [...history.signals.values()];
  return { project, run: run.id, folder, key: `${run.id}/${name}`, host, signals, spending: history.spending(), abort };
}

function budgetNote({ history }: Desk, calls: number): string {
  const { maxCalls } = history.start;
  const made = history.calls.size;
  const planned = `Up to ${plural(calls, made > 0 ? 'more model call' : 'model call')}`;
  const worst = calls * MAX_ATTEMPTS;
  if (maxCalls !== null && maxCalls < made + worst) return `${planned}; --max-calls stops the run at ${maxCalls}.`;
  return made > 0 ? `${planned}.` : `${planned} (${worst} if every answer had to be sent back twice).`;
}
