import { writeText } from '../../base/files.ts';
import { distinct } from '../../base/lists.ts';
import { fenced } from '../../base/text.ts';
import { someOf } from '../../report/gist.ts';
import type { Approval, Question } from '../flow.ts';
import { isRemembered, rememberApproval } from '../store/approvals.ts';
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

export async function askApproval(
  worker: Worker,
  step: string,
  spec: Approval,
): Promise<{ value: boolean; note?: string }> {
  const { project, history } = worker;
  if (spec.afresh && !history.hostSteps.has(attemptKey({ step, attempt: 1 }))) history.withdraw(spec.commands);
  const open = (): string[] => distinct(spec.commands).filter((command) => !history.approved.has(command));
  const remembered = open().filter((command) => spec.remember && isRemembered(project, command));
  const unapproved = (): string[] => open().filter((command) => !remembered.includes(command));

  if (unapproved().length > 0) {
    if (spec.optional && !history.start.attended) return { value: false };
    const asked = { question: spec.why, commands: unapproved(), labels: spec.labels };
    const reply = sendQuestion(worker, step, { ...asked, choices: { decline: 'Do not run them' } });
    if (!(await worker.when(() => (unapproved().length === 0 ? true : reply() && false)))) return { value: false };
  }
  if (spec.remember) for (const command of spec.commands) rememberApproval(project, command);
  return {
    value: true,
    note: remembered.length > 0 ? `Approved in an earlier run: ${someOf(remembered)}.` : undefined,
  };
}

function sendQuestion(worker: Worker, step: string, asked: Partial<HostStep>): () => Reply | undefined {
  const hostStep = { step, attempt: 1, kind: 'question' as const, ...worker.stepFiles(step), ...asked };
  const choices = Object.entries(hostStep.choices ?? {}).map(([choice, meaning]) => `- ${choice}: ${meaning}`);
  const commands = (hostStep.commands ?? []).map((command) => fenced(command, 'sh'));
  writeText(hostStep.brief, `${[hostStep.question, ...commands, choices.join('\n')].join('\n\n').trim()}\n`);
  worker.sendToHost(hostStep);
  return () => worker.history.replies.get(attemptKey(hostStep));
}
