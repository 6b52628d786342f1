// Takes what the host or the user says to a run, checks it against what the run waits for, and posts it.
import { statSync } from 'node:fs';
import { badInput } from '../base/errors.ts';
import { readText } from '../base/files.ts';
import { listed } from '../base/text.ts';
import { readEnding } from '../run/store/finished-run.ts';
import { isHandedOut } from '../run/store/handout.ts';
import { post } from '../run/store/inbox.mjs';
import type { Offer } from '../run/store/journal.ts';
import { type Run, readHistory } from '../run/store/runs.ts';
import { answerTo } from './questions.ts';

export const MAX_POSTED_BYTES = 2 * 2 ** 20;

export const postAnswer = (run: Run, step: string, text: string): void =>
  post(run, answerTo(openOffer(run, step), text));

export function postFailure(run: Run, step: string): void {
  const { attempt } = openOffer(run, step);
  post(run, { type: 'failure', step, attempt, reason: 'the host reported that it failed' });
}

/** Posts the answers that subagents have written to their steps' own files. */
export function collectAnswers(run: Run): void {
  if (readEnding(run)) return;
  for (const offer of readHistory(run).openOffers()) {
    const size =
      offer.kind === 'agent' && isHandedOut(run, offer) && statSync(offer.answer, { throwIfNoEntry: false })?.size;
    if (!size) continue;
    const { step, attempt } = offer;
    if (size <= MAX_POSTED_BYTES) post(run, answerTo(offer, readText(offer.answer)));
    else post(run, { type: 'failure', step, attempt, reason: `its answer is over ${MAX_POSTED_BYTES} bytes` });
  }
}

export function postApproval(run: Run, commands: string[]): void {
  refuseEnded(run);
  const history = readHistory(run);
  const asked = history.openOffers().flatMap((offer) => offer.commands ?? []);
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
  const ending = readEnding(run);
  if (ending) throw badInput(`Run ${run.id} has ended (${ending.status}).`, `\`conclave next ${run.id}\` shows how.`);
}

function openOffer(run: Run, step: string): Offer {
  refuseEnded(run);
  const history = readHistory(run);
  const open = history.openOffers();
  const offer = open.find((each) => each.step === step);
  if (offer) return offer;
  const seats = [...history.calls.values()].some((call) => call.step === step && call.seat);
  const waiting = open.length > 0 ? `It waits for ${listed(open.map((each) => each.step))}.` : 'It waits for no step.';
  throw badInput(
    seats ? `The step ${step} is a seat's, and takes no answer from the host.` : `The run does not wait for ${step}.`,
    `${waiting} \`conclave next ${run.id}\` goes on.`,
  );
}
