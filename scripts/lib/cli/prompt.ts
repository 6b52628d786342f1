import { ConclaveError } from '../base/errors.ts';
import { tell } from '../base/terminal.ts';
import { post } from '../run/store/inbox.mjs';
import type { HostStep } from '../run/store/journal.ts';
import type { Run } from '../run/store/runs.ts';
import { wantsJson } from './print.ts';
import { answerTo, questionText } from './questions.ts';

export const canPrompt = (): boolean => Boolean(process.stderr.isTTY && process.stdin.isTTY) && !wantsJson();

/** Puts the first open question to the person at the terminal, and posts their answer. */
export async function askAtTerminal(run: Run, [hostStep]: HostStep[]): Promise<void> {
  if (!hostStep) throw new Error('The run waits, and for nothing.');
  tell(`\n${questionText(hostStep)}`);
  if (hostStep.commands) {
    const yes = await confirm('Run these?');
    return post(run, yes ? { type: 'approval', commands: hostStep.commands } : answerTo(hostStep, 'decline'));
  }
  for (;;) {
    try {
      return post(run, answerTo(hostStep, await readLine('> ')));
    } catch (error) {
      if (!(error instanceof ConclaveError)) throw error;
      tell(error.cure);
    }
  }
}

export const confirm = async (question: string): Promise<boolean> =>
  /^y(es)?$/i.test(await readLine(`${question} [y/N] `));

export async function readLine(prompt: string): Promise<string> {
  const { createInterface } = await import('node:readline/promises');
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const leave = (): never => process.exit(130);
  terminal.once('close', leave);
  const line = await terminal.question(prompt);
  terminal.off('close', leave).close();
  return line.trim();
}
