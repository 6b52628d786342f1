import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type ExitCode, noResult } from '../../base/errors.ts';
import { writeJson } from '../../base/files.ts';
import type { Conclusion } from '../protocol.ts';
import type { Run } from './runs.ts';

const ENDING_FORMAT = 1;

export type Finish =
  | ({ status: 'done' } & Conclusion)
  | { status: 'failed'; error: { problem: string; cure: string }; exitCode: ExitCode }
  | { status: 'cancelled' };

/** How a run ended. Once it is stored the run is never replayed. */
export type Ending = Finish & {
  format: number;
  run: string;
  protocol: string;
  subject: string;
  root: string;
  started: string;
  ended: string;
  calls: number;
  tokens: number;
};

const endingFile = (run: Run): string => join(run.state, 'result.json');

export const hasEnded = (run: Run): boolean => existsSync(endingFile(run));

export function readEnding(run: Run): Ending | undefined {
  if (!hasEnded(run)) return undefined;
  let ending: Ending;
  try {
    ending = JSON.parse(readFileSync(endingFile(run), 'utf8'));
  } catch {
    throw noResult(`${endingFile(run)} is damaged.`, 'Move it aside, and `next` rebuilds it from the journal.');
  }
  if (ending.format > ENDING_FORMAT) {
    throw noResult(`${endingFile(run)} was written by a later Conclave.`, 'Update Conclave.');
  }
  return ending;
}

export function writeEnding(run: Run, ending: Finish & Omit<Ending, 'format' | 'status'>): void {
  writeJson(endingFile(run), { format: ENDING_FORMAT, ...ending }, { durable: true });
}
