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
import { type Ending, readEnding } from '../run/store/finished-run.ts';
import { attemptKey, History } from '../run/store/history.ts';
import { readIntactPart } from '../run/store/journal.ts';
import type { Run } from '../run/store/runs.ts';
import { type Standing, standingOf } from '../run/store/status.ts';
import { localDay } from './when.ts';

const STATES = {
  waiting: { headline: 'No result yet: the run waits for an answer', tone: 'plain' },
  running: { headline: 'No result yet: the run is at work', tone: 'plain' },
  interrupted: { headline: 'No result yet: the run was interrupted', tone: 'warn' },
  cancelled: { headline: 'No result: the run was cancelled', tone: 'warn' },
  failed: { headline: 'No result: the run failed', tone: 'bad' },
} as const;

export function runReport(run: Run): { status: Standing['status']; report: Report; colophon: string } {
  const standing = standingOf(run);
  const { status, ending } = standing;
  const colophon = `Run \`${run.id}\`, ${ending ? costOf(ending) : `as it stood on ${localDay(new Date())}`}.`;
  return { status, colophon, report: ending?.status === 'done' ? ending.report : progressReport(run, standing) };
}

/** The decision that a run reached, and the checkout in which it did. */
export function keptDecision(run: Run): { decided: Decided; root: string } {
  const ending = readEnding(run);
  if (!ending) throw badInput(`Run ${run.id} has not ended.`, `\`conclave next ${run.id}\` goes on with it.`);
  const refusal = (why: string): Error =>
    badInput(
      `Run ${run.id} has no decision to record: ${why}.`,
      'A record needs a council or CDO run that reached a verdict.',
    );
  if (ending.status !== 'done') throw refusal(`it ${ending.status === 'failed' ? 'failed' : 'was cancelled'}`);
  const { decision } = (ending.kept ?? {}) as { decision?: Decision };
  if (!decision?.chosen) throw refusal(`this ${ending.protocol} run ended as "${ending.outcome.replaceAll('_', ' ')}"`);
  const origin = { run: run.id, kind: ending.report.kind, date: localDay(new Date(ending.ended)) };
  return { decided: { ...decision, chosen: decision.chosen, ...origin }, root: ending.root };
}

const costOf = ({ started, ended, calls }: Ending): string =>
  `${localDay(new Date(ended))}: ${plural(calls, 'model call')} in ${duration(Date.parse(ended) - Date.parse(started))}`;

/** What the journal holds. The answers were paid for, so they are shown, but nothing is concluded from them. */
function progressReport(run: Run, standing: Standing): Report {
  const { ending, status } = standing;
  const history = ending ? new History(readIntactPart(run.journal)) : standing.history;
  const error = ending?.status === 'failed' ? ending.error : undefined;
  const answers = [...history.replies.values()].flatMap((reply): Block[] =>
    reply.type === 'answer' ? [{ type: 'verbatim', title: stepName(reply), text: reply.text }] : [],
  );
  const summary = facts({
    Cause: error?.problem,
    'So far': `${plural(history.calls.size, 'model call')}, ${plural(answers.length, 'answer')}`,
    'Waits for':
      !ending &&
      history
        .openOffers()
        .map(({ step, question }) => question ?? `\`${step}\``)
        .join(' '),
    Next: ending ? error?.cure : `\`conclave next ${run.id}\` goes on, and \`conclave cancel ${run.id}\` ends it.`,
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
