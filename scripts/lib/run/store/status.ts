import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { RunningCommand } from '../../process/running.ts';
import { type FinishedRun, readFinishedRun } from './finished-run.ts';
import type { History } from './history.ts';
import { isHeld } from './last-holder.mjs';
import { type Run, readHistory } from './runs.ts';

/** Where a run stands, as anyone can read it without holding the run. */
export type RunStatus = { status: FinishedRun['status']; finished: FinishedRun } | Unfinished;

export interface Unfinished {
  status: 'waiting' | 'running' | 'interrupted';
  finished?: undefined;
  history: History;
  /** Whether a live worker holds it. */
  held: boolean;
}

export function readStatus(run: Run): RunStatus {
  // A worker writes before it lets go, so asking in this order never takes a clean exit for a crash.
  const held = isHeld(run);
  const finished = readFinishedRun(run);
  if (finished) return { status: finished.status, finished };
  const history = readHistory(run);
  if (!held) return { status: history.idle ? 'waiting' : 'interrupted', history, held };
  return { status: history.openHostSteps().length > 0 ? 'waiting' : 'running', history, held };
}

const commandsFile = (run: Run): string => join(run.state, 'commands.json');

/** This is only for show, so neither a full disk nor a half-written file may disturb the run. */
export function writeRunningCommands(run: Run, commands: RunningCommand[]): void {
  try {
    // ext4 flushes a file that is written over, and not one that is new.
    rmSync(commandsFile(run), { force: true });
    if (commands.length > 0) writeFileSync(commandsFile(run), JSON.stringify(commands));
  } catch {}
}

export function readRunningCommands(run: Run, { held }: Unfinished): RunningCommand[] {
  try {
    return held && existsSync(commandsFile(run)) ? JSON.parse(readFileSync(commandsFile(run), 'utf8')) : [];
  } catch {
    return [];
  }
}
