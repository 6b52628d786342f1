// Takes what the host or the user says to a run, checks it against what the run waits for, and posts it.
import { statSync } from 'node:fs';
import { badInput } from '../base/errors.ts';
import { readText } from '../base/files.ts';
import { listed } from '../base/text.ts';
import { readFinishedRun } from '../run/store/finished-run.ts';
import { isHandedOut } from '../run/store/handout.ts';
import { post } from '../run/store/inbox.mjs';
import type { HostStep } from '../run/store/journal.ts';
import { type Run, readHistory } from '../run/store/runs.ts';
import { answerTo } from './questions.ts';

export const MAX_POSTED_BYTES = 2 * 2 ** 20;

export const postAnswer = (run: Run, step: string, text: string): void =>
  post(run, answerTo(openHostStep(run, step), text));

export function postFailure(run: Run, step: string): void {
  const { attempt } = openHostStep(run, step);
  post(run, { type: 'failure', step, attempt, reason: 'the host reported that it failed' });
}

/** Posts the answers that subagents have written to their steps' own files. */
export function collectAnswers(run: Run): void {
  if (readFinishedRun(run)) return;
  for (const hostStep of readHistory(run).openHostSteps()) {
    const size =
      hostStep.kind === 'agent' &&
      isHandedOut(run, hostStep) &&
      statSync(hostStep.answer, { throwIfNoEntry: false })?.size;
    if (!size) continue;
    const { step, attempt } = hostStep;
    if (size <= MAX_POSTED_BYTES) post(run, answerTo(hostStep, readText(hostStep.answer)));
    else post(run, { type: 'failure', step, attempt, reason: `its answer is over ${MAX_POSTED_BYTES} bytes` });
  }
}

export function postApproval(run: Run, commands: string[]): void {
  refuseEnded(run);
  const history = readHistory(run);
  const asked = history.openHostSteps().flatMap((hostStep) => hostStep.commands ?? []);
  const stranger = commands.find((command) => !asked.includes(command) && !history.approved.has(command));
  if (stranger !== undefined) {
    const cure = `\`conclave next ${run.id}\` shows what it asks for. Give each command exactly, as one quoted argument.`;
    throw badInput(`The run has not asked to run ${JSON.stringify(stranger)}.`, cure);
  }
  post(run, { type: 'approval', commands });
}

export function postSignal(run: Run, text: string): void {
  refuseEnded(run);
  const { protocol, signals } = readHistory(run).start;
  if (!signals) throw badInput(`A ${protocol} run takes no signals.`, `\`conclave cancel ${run.id}\` ends it.`);
  post(run, { type: 'signal', text });
}

function refuseEnded(run: Run): void {
  const finished = readFinishedRun(run);
  if (finished)
    throw badInput(`Run ${run.id} has ended (${finished.status}).`, `\`conclave next ${run.id}\` shows how.`);
}

function openHostStep(run: Run, step: string): HostStep {
  refuseEnded(run);
  const history = readHistory(run);
  const open = history.openHostSteps();
  const hostStep = open.find((each) => each.step === step);
  if (hostStep) return hostStep;
  const seats = [...history.calls.values()].some((call) => call.step === step && call.seat);
  const waiting = open.length > 0 ? `It waits for ${listed(open.map((each) => each.step))}.` : 'It waits for no step.';
  throw badInput(
    seats ? `The step ${step} is a seat's, and takes no answer from the host.` : `The run does not wait for ${step}.`,
    `${waiting} \`conclave next ${run.id}\` goes on.`,
  );
}
