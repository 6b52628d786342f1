import { writeText } from '../../base/files.ts';
import { distinct } from '../../base/lists.ts';
import { fenced } from '../../base/text.ts';
import type { Approval, Question } from '../flow.ts';
import { attemptKey } from '../store/history.ts';
import type { Offer, Reply } from '../store/journal.ts';
import type { Desk } from './worker.ts';

export async function askQuestion(desk: Desk, step: string, spec: Question): Promise<string> {
  const { attended, yes } = desk.history.start;
  const unasked = yes ? (spec.yes ?? spec.fallback) : attended ? undefined : spec.fallback;
  if (unasked !== undefined) return unasked;
  const reply = offerQuestion(desk, step, { question: spec.text, choices: spec.choices, open: spec.open });
  return desk.when(() => {
    const given = reply();
    if (given) return given.type === 'answer' ? given.text : (spec.fallback ?? '');
    return desk.signalled(spec.until) ? '' : undefined;
  });
}

export async function askApproval(desk: Desk, step: string, spec: Approval): Promise<boolean> {
  const { approved, start } = desk.history;
  const unapproved = (): string[] => distinct(spec.commands).filter((command) => !approved.has(command));
  if (unapproved().length === 0) return true;
  if (spec.optional && !start.attended) return false;
  const choices = { decline: 'Do not run them' };
  const reply = offerQuestion(desk, step, { question: spec.why, commands: unapproved(), labels: spec.labels, choices });
  return desk.when(() => (unapproved().length === 0 ? true : reply() && false));
}

function offerQuestion(desk: Desk, step: string, asked: Partial<Offer>): () => Reply | undefined {
  const offer = { step, attempt: 1, kind: 'question' as const, ...desk.stepFiles(step), ...asked };
  const choices = Object.entries(offer.choices ?? {}).map(([choice, meaning]) => `- ${choice}: ${meaning}`);
  const commands = (offer.commands ?? []).map((command) => fenced(command, 'sh'));
  writeText(offer.brief, `${[offer.question, ...commands, choices.join('\n')].join('\n\n').trim()}\n`);
  desk.offer(offer);
  return () => desk.history.replies.get(attemptKey(offer));
}
