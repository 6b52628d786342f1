// What the host has been given already, so that no running step is handed out twice and no note is told twice.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode } from '../../base/errors.ts';
import { attemptKey } from './history.ts';
import type { Offer } from './journal.ts';
import type { Run } from './runs.ts';

export const isHandedOut = (run: Run, offer: Offer): boolean => existsSync(marker(run, offer));

/** True for exactly one caller. The marker names the host's process, so that a hook can tell when it has gone. */
export function handOut(run: Run, offer: Offer): boolean {
  mkdirSync(join(run.state, 'handed'), { recursive: true });
  try {
    writeFileSync(marker(run, offer), process.env.CLAUDE_PID ?? '', { flag: 'wx' });
    return true;
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return false;
    throw error;
  }
}

/** For when the host's subagents are gone, so that their steps are handed out again. */
export function takeBack(run: Run): void {
  rmSync(join(run.state, 'handed'), { recursive: true, force: true });
}

export function untoldNotes(run: Run, notes: readonly string[]): string[] {
  const file = join(run.state, 'told');
  const told = existsSync(file) ? Number(readFileSync(file, 'utf8')) : 0;
  if (notes.length > told) writeFileSync(file, String(notes.length));
  return notes.slice(told);
}

const marker = (run: Run, offer: Offer): string => join(run.state, 'handed', encodeURIComponent(attemptKey(offer)));
