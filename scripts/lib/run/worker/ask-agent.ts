import { writeText } from '../../base/files.ts';
import { sumOf } from '../../base/lists.ts';
import { readOptional } from '../../base/optional-file.mjs';
import { recordEvent } from '../../blackboard/events.ts';
import { tokensIn } from '../../seats/seat.ts';
import { type AgentFailure, type AgentOutcome, type AgentStep, MAX_ATTEMPTS, type Reading } from '../agent.ts';
import { composeBrief } from '../brief/compose.ts';
import { attemptKey, type History } from '../store/history.ts';
import type { Reply } from '../store/journal.ts';
import { type Asking, getReply } from './get-reply.ts';
import type { Worker } from './worker.ts';

/** An agent step's stored result: which attempt's reading stands, or why none does. */
type Settled = { accepted: number } | AgentFailure;

type SentBack = { text: string; faults: string[] };

/** Asks until an answer has no faults. Replies and readings are recorded, so a successor repeats neither. */
export async function askAgent(worker: Worker, step: string, spec: AgentStep<unknown>): Promise<Settled> {
  let usable: Settled | undefined;
  let sentBack: SentBack | undefined;
  for (let attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
    const brief = await briefFor(worker, { step, attempt, spec }, sentBack);
    const asked = { step, attempt, spec, brief };
    const reply = worker.history.replies.get(attemptKey(asked)) ?? (await getReply(worker, asked));
    if (reply.type === 'failure') {
      if (worker.history.calls.has(attemptKey(asked))) count(worker, asked, reply);
      return usable ?? { kind: reply.kind, reason: reply.reason, cure: reply.cure };
    }
    const { value, faults = [] } = worker.history.readings.get(attemptKey(asked)) ?? (await read(worker, asked, reply));
    if (value !== undefined) usable = { accepted: attempt };
    if (usable && faults.length === 0) return usable;
    sentBack = { text: reply.text, faults };
  }
  return usable ?? { kind: 'bad-answer', reason: `no usable answer in ${MAX_ATTEMPTS} tries: ${sentBack?.faults[0]}` };
}

/** A successor reads an answer against the brief that its author was given, while that is kept. */
async function briefFor(worker: Worker, asked: Omit<Asking, 'brief'>, sentBack?: SentBack): Promise<string> {
  const isAnswered = worker.history.replies.has(attemptKey(asked));
  const given = isAnswered && readOptional(worker.stepFiles(asked.step, asked.attempt).brief);
  return given || worker.prepare(() => composeBrief(worker.project, asked.spec, sentBack));
}

/** Puts an outcome together from the journal, which holds each answer once. */
export function outcomeOf(history: History, step: string, stored: unknown): AgentOutcome<unknown> {
  const settled = stored as Settled;
  const keys = Array.from({ length: MAX_ATTEMPTS }, (_, at) => attemptKey({ step, attempt: at + 1 }));
  const replies = keys.flatMap((key) => history.replies.get(key) ?? []);
  const answers = replies.filter((reply) => reply.type === 'answer');
  const last = 'accepted' in settled ? answers[settled.accepted - 1] : answers.at(-1);
  const usages = answers.flatMap((answer) => answer.usage ?? []);
  const effort = {
    seat: history.calls.get(attemptKey({ step, attempt: 1 }))?.seat ?? null,
    text: last?.text ?? '',
    sentBack: answers
      .filter((answer) => answer !== last)
      .map((answer) => ({ text: answer.text, faults: history.readings.get(attemptKey(answer))?.faults ?? [] })),
    model: last?.model ?? null,
    usage:
      usages.length > 0 ? usages.reduce((a, b) => ({ input: a.input + b.input, output: a.output + b.output })) : null,
    ms: sumOf(replies, ({ ms }) => ms),
  };
  if (!('accepted' in settled)) return { ...effort, ok: false, ...settled };
  return { ...effort, ok: true, value: history.readings.get(attemptKey({ step, attempt: settled.accepted }))?.value };
}

async function read(worker: Worker, asked: Asking, reply: Reply & { type: 'answer' }): Promise<Reading<unknown>> {
  const { step, attempt, spec, brief } = asked;
  const { project } = worker;
  writeText(worker.stepFiles(step, attempt).answer, reply.text);
  const { snapshot, folder = project.root } = spec.workspace ?? {};
  const context = { project, brief, snapshot, folder };
  const { value, faults, invented } = await worker.busy(() => spec.answer.read(reply.text, context));
  count(worker, asked, reply, invented);
  return worker.record({ type: 'reading', step, attempt, value, faults });
}

function count({ project, run }: Worker, asked: Asking, reply: Reply, invented = 0): void {
  if (reply.type === 'failure' && reply.kind === 'withdrawn') return;
  const usage = reply.type === 'answer' ? reply.usage : undefined;
  const fields = {
    run: run.id,
    seat: asked.spec.player?.seat?.record ?? 'subagent',
    ok: reply.type === 'answer',
    kind: reply.type === 'failure' ? reply.kind : null,
    ms: reply.ms,
    tokens: tokensIn(usage),
    invented_citations: invented,
  };
  recordEvent(project, 'seat_answered', fields, `${run.id}/${attemptKey(asked)}`);
}
