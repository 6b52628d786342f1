import { writeText } from '../../base/files.ts';
import { distinct } from '../../base/lists.ts';
import { fenced } from '../../base/text.ts';
import type { Approval, Question } from '../flow.ts';
import { attemptKey } from '../store/history.ts';
import type { HostStep, Reply } from '../store/journal.ts';
import type { Worker } from './worker.ts';

export async function askQuestion(worker: Worker, step: string, spec: Question): Promise<string> {
  const { attended, yes } = worker.history.start;
  const unasked = yes ? (spec.yes ?? spec.fallback) : attended ? undefined : spec.fallback;
  if (unasked !== undefined) return unasked;
  const reply = sendQuestion(worker, step, { question: spec.text, choices: spec.choices, open: spec.open });
  return worker.when(() => {
    const given = reply();
    if (given) return given.type === 'answer' ? given.text : (spec.fallback ?? '');
    return worker.signalled(spec.until) ? '' : undefined;
  });
}

export async function askApproval(worker: Worker, step: string, spec: Approval): Promise<boolean> {
  const { approved, start } = worker.history;
  const unapproved = (): string[] => distinct(spec.commands).filter((command) => !approved.has(command));
  if (unapproved().length === 0) return true;
  if (spec.optional && !start.attended) return false;
  const choices = { decline: 'Do not run them' };
  const reply = sendQuestion(worker, step, {
    question: spec.why,
    commands: unapproved(),
    labels: spec.labels,
    choices,
  });
  return worker.when(() => (unapproved().length === 0 ? true : reply() && false));
}

function sendQuestion(worker: Worker, step: string, asked: Partial<HostStep>): () => Reply | undefined {
  const hostStep = { step, attempt: 1, kind: 'question' as const, ...worker.stepFiles(step), ...asked };
  const choices = Object.entries(hostStep.choices ?? {}).map(([choice, meaning]) => `- ${choice}: ${meaning}`);
  const commands = (hostStep.commands ?? []).map((command) => fenced(command, 'sh'));
  writeText(hostStep.brief, `${[hostStep.question, ...commands, choices.join('\n')].join('\n\n').trim()}\n`);
  worker.sendToHost(hostStep);
  return () => worker.history.replies.get(attemptKey(hostStep));
}
