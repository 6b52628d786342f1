import { badInput } from '../base/errors.ts';
import { listed } from '../base/text.ts';
import type { Message } from '../run/store/inbox.mjs';
import type { HostStep } from '../run/store/journal.ts';

export function questionText({ question, commands, labels = {}, choices = {}, open }: HostStep): string {
  if (commands) return [question, ...commands.map((command) => commandLine(command, labels))].join('\n');
  const lines = Object.entries(choices).map(([choice, meaning]) => `  ${choice}: ${meaning}`);
  return [question, ...lines, ...(open && lines.length > 0 ? ['  or other words of your own'] : [])].join('\n');
}

/** The message that answers a step. A choice may come in any case; other text only where the question takes it. */
export function answerTo({ step, attempt, kind, choices, open, commands }: HostStep, given: string): Message {
  if (kind === 'agent') return { type: 'answer', step, attempt, text: given };
  const names = Object.keys(choices ?? {});
  const choice = names.find((name) => name.toLowerCase() === given.trim().toLowerCase());
  const text = choice ?? (names.length === 0 || open ? given.trim() : '');
  if (text) return { type: 'answer', step, attempt, text };
  const cure = names.length > 0 ? `Answer ${listed(names, 'or')}.` : 'Answer in a few words.';
  throw badInput(
    `That does not answer ${step}.`,
    commands ? 'Use `approve` to run the commands, or answer decline.' : cure,
  );
}

/** The label comes first, where no text of the command's can pass for it. */
const commandLine = (command: string, labels: Record<string, string>): string =>
  `  ${Object.hasOwn(labels, command) ? `${labels[command]}: ` : ''}$ ${visible(command)}`;

/** Nobody can approve what they cannot see, so characters that a terminal would hide are spelled out. */
const visible = (command: string): string =>
  command
    .replace(/[^\P{C}\n\t]/gu, (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`)
    .replaceAll('\n', '\n    ');
