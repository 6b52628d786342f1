// What the host has been given already, so that no running step is handed out twice and no note is told twice.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode } from '../../base/errors.ts';
import { writeText } from '../../base/files.ts';
import { hasEnded } from './finished-run.ts';
import { attemptKey } from './history.ts';
import { post } from './inbox.mjs';
import type { HostStep } from './journal.ts';
import type { Run } from './runs.ts';

type Attempt = Pick<HostStep, 'step' | 'attempt'>;

export const isHandedOut = (run: Run, hostStep: Attempt): boolean => existsSync(marker(run, hostStep));

/** The steps and notes that the host has not had, for exactly one caller. If it throws, none counts as given. */
export function handOut(
  run: Run,
  hostSteps: HostStep[],
  notes: readonly string[],
): { fresh: HostStep[]; notes: string[] } {
  const fresh: HostStep[] = [];
  try {
    for (const hostStep of hostSteps) if (claim(run, hostStep)) fresh.push(hostStep);
    return { fresh, notes: untoldNotes(run, notes) };
  } catch (error) {
    for (const hostStep of fresh) rmSync(marker(run, hostStep), { force: true });
    throw error;
  }
}

/** The marker names the host's process, so that a hook can tell when it has gone. */
function claim(run: Run, hostStep: HostStep): boolean {
  mkdirSync(join(run.state, 'handed'), { recursive: true });
  try {
    writeFileSync(marker(run, hostStep), process.env.CLAUDE_PID ?? '', { flag: 'wx' });
    return true;
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return false;
    rmSync(marker(run, hostStep), { force: true });
    throw error;
  }
}

/** For when the host's subagents are gone, so that their steps are handed out again. */
export function takeBack(run: Run): void {
  rmSync(join(run.state, 'handed'), { recursive: true, force: true });
  // The worker may have been keeping a step that a signal outdated, for the sake of its subagent.
  if (!hasEnded(run)) post(run, { type: 'restart' });
}

export function untoldNotes(run: Run, notes: readonly string[]): string[] {
  const file = join(run.state, 'told');
  const told = existsSync(file) ? Number(readFileSync(file, 'utf8')) : 0;
  if (notes.length > told) writeText(file, String(notes.length));
  return notes.slice(told);
}

const marker = (run: Run, hostStep: Attempt): string =>
  join(run.state, 'handed', encodeURIComponent(attemptKey(hostStep)));
