// What `report` shows of a run, whether or not it reached a verdict.
import { badInput } from '../base/errors.ts';
import { duration, plural } from '../base/text.ts';
import type { Decided } from '../report/adr.ts';
import type { Decision } from '../report/decision.ts';
import {
  appendix,
  type Block,
  blocks,
  type Cell,
  facts,
  type Report,
  section,
  table,
  text,
} from '../report/document.ts';
import { type FinishedRun, readFinishedRun } from '../run/store/finished-run.ts';
import { attemptKey, History } from '../run/store/history.ts';
import { readIntactPart } from '../run/store/journal.ts';
import type { Run } from '../run/store/runs.ts';
import { type RunStatus, readStatus } from '../run/store/status.ts';
import { localDay } from './when.ts';

const STATES = {
  waiting: { headline: 'No result yet: the run waits for an answer', tone: 'plain' },
  running: { headline: 'No result yet: the run is at work', tone: 'plain' },
  interrupted: { headline: 'No result yet: the run was interrupted', tone: 'warn' },
  cancelled: { headline: 'No result: the run was cancelled', tone: 'warn' },
  failed: { headline: 'No result: the run failed', tone: 'bad' },
} as const;

export function runReport(run: Run): { status: RunStatus['status']; report: Report; colophon: string } {
  const current = readStatus(run);
  const { status, finished } = current;
  const colophon = `Run \`${run.id}\`, ${finished ? costOf(finished) : `as it stood on ${localDay(new Date())}`}.`;
  return { status, colophon, report: finished?.status === 'done' ? finished.report : progressReport(run, current) };
}

/** The decision that a run reached, and the checkout in which it did. */
export function keptDecision(run: Run): { decided: Decided; root: string } {
  const finished = readFinishedRun(run);
  if (!finished) throw badInput(`Run ${run.id} has not ended.`, `\`conclave next ${run.id}\` goes on with it.`);
  const refusal = (why: string): Error =>
    badInput(
      `Run ${run.id} has no decision to record: ${why}.`,
      'A record needs a council or CDO run that reached a verdict.',
    );
  if (finished.status !== 'done') throw refusal(`it ${finished.status === 'failed' ? 'failed' : 'was cancelled'}`);
  const { decision } = (finished.kept ?? {}) as { decision?: Decision };
  if (!decision?.chosen)
    throw refusal(`this ${finished.protocol} run ended as "${finished.outcome.replaceAll('_', ' ')}"`);
  const origin = { run: run.id, kind: finished.report.kind, date: localDay(new Date(finished.ended)) };
  return { decided: { ...decision, chosen: decision.chosen, ...origin }, root: finished.root };
}

const costOf = ({ started, ended, calls }: FinishedRun): string =>
  `${localDay(new Date(ended))}: ${plural(calls, 'model call')} in ${duration(Date.parse(ended) - Date.parse(started))}`;

/** What the journal holds. The answers were paid for, so they are shown, but nothing is concluded from them. */
function progressReport(run: Run, current: RunStatus): Report {
  const { finished, status } = current;
  const history = finished ? new History(readIntactPart(run.journal)) : current.history;
  const error = finished?.status === 'failed' ? finished.error : undefined;
  const answers = [...history.replies.values()].flatMap((reply): Block[] =>
    reply.type === 'answer' ? [{ type: 'verbatim', title: stepName(reply), text: reply.text }] : [],
  );
  const summary = facts({
    Cause: error?.problem,
    'So far': `${plural(history.calls.size, 'model call')}, ${plural(answers.length, 'answer')}`,
    'Waits for':
      !finished &&
      history
        .openHostSteps()
        .map(({ step, question }) => question ?? `\`${step}\``)
        .join(' '),
    Next: finished ? error?.cure : `\`conclave next ${run.id}\` goes on, and \`conclave cancel ${run.id}\` ends it.`,
  });
  return {
    kind: `Run of ${history.start.protocol}`,
    subject: history.start.subject,
    verdict: { ...STATES[status as keyof typeof STATES], blocks: blocks(summary) },
    sections: [
      ...section('Model calls', table(['Step', 'Result', 'Time'], callRows(history))),
      ...section('Notes', ...history.notes.map(text)),
      ...appendix('Answers', answers.length > 0 && text('As they were given. No verdict rests on them.'), ...answers),
    ],
  };
}

const callRows = ({ calls, replies }: History): Cell[][] =>
  [...calls.values()].map((call) => {
    const reply = replies.get(attemptKey(call));
    if (!reply) return [stepName(call), { text: 'no answer', tone: 'plain' }, '–'];
    const result: Cell =
      reply.type === 'answer' ? { text: 'answered', tone: 'good' } : { text: reply.kind, tone: 'bad' };
    return [stepName(call), result, duration(reply.ms)];
  });

const stepName = ({ step, attempt }: { step: string; attempt: number }): string =>
  attempt > 1 ? `${step}, try ${attempt}` : step;
