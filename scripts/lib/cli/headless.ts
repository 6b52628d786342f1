// The flags of the commands whose roles edit, and so are a host's subagents unless the user says otherwise.
import { type Command, Option } from 'commander';
import { badInput } from '../base/errors.ts';
import type { Trust } from '../change/trust.ts';
import type { Bug } from '../protocols/debugging/case.ts';
import { seconds } from './command.ts';

const SEAT_TIMEOUT_S = 1200;

export interface HeadlessFlags {
  headless?: boolean;
  seatTimeout: number;
  ask?: boolean;
  sandbox: boolean;
}

export const withHeadlessFlags = (program: Command): Command =>
  withEditingFlags(program.option('--headless', 'give every role to seats, those that edit too'), 'with --headless: ');

/** How long a seat may edit, and how far its code is trusted. */
export const withEditingFlags = (program: Command, when = ''): Command =>
  program
    .option('--seat-timeout <seconds>', `${when}for each call of a seat`, seconds, SEAT_TIMEOUT_S)
    .addOption(new Option('--ask', `${when}run the commands outside the sandbox, once approved`).conflicts('sandbox'))
    .option('--no-sandbox', `${when}confine nothing and ask for no approval, on a machine that is disposable`);

export function trustOf({ ask, sandbox }: HeadlessFlags): Trust {
  if (ask) return 'approval';
  return sandbox ? 'sandbox' : 'waived';
}

/** Undefined without `--headless`, when the host's subagents edit and every command is approved. */
export function headlessTrustOf(flags: HeadlessFlags): Trust | undefined {
  if (flags.headless) return trustOf(flags);
  if (flags.sandbox) return undefined;
  throw badInput(
    '--no-sandbox is about seats that edit.',
    'Give --headless too, or leave it out and approve the commands.',
  );
}

export function headlessOf(flags: HeadlessFlags, seats?: string[]): Bug['headless'] {
  const trust = headlessTrustOf(flags);
  return trust && { trust, seats, timeout: flags.seatTimeout };
}
