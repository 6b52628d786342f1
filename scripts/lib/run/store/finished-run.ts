import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type ExitCode, noResult } from '../../base/errors.ts';
import { writeJson } from '../../base/files.ts';
import type { Backup } from '../../workspace/backup.ts';
import type { Conclusion } from '../protocol.ts';
import type { Bill } from '../usage.ts';
import type { Run } from './runs.ts';

const RESULT_FORMAT = 1;

export type Finish =
  | ({ status: 'done' } & Conclusion)
  | { status: 'failed'; error: { problem: string; cure: string }; exitCode: ExitCode }
  | { status: 'cancelled' };

/** What became of whatever the run reverted, or its agents wrote over. */
export interface Safekeeping {
  backups?: Backup[];
  /** Each says why a backup could not be made, and where the work is instead. */
  unsaved?: string[];
}

/** How a run ended. Once it is stored the run is never replayed. */
export type FinishedRun = Finish &
  Safekeeping & {
    format: number;
    run: string;
    protocol: string;
    subject: string;
    root: string;
    started: string;
    ended: string;
    calls: number;
    tokens: number;
    /** Absent from the first release's results. */
    usage?: Bill;
  };

const resultFile = (run: Run): string => join(run.state, 'result.json');

export const hasEnded = (run: Run): boolean => existsSync(resultFile(run));

export function readFinishedRun(run: Run): FinishedRun | undefined {
  if (!hasEnded(run)) return undefined;
  let finished: FinishedRun;
  try {
    finished = JSON.parse(readFileSync(resultFile(run), 'utf8'));
  } catch {
    throw noResult(`${resultFile(run)} is damaged.`, 'Move it aside, and `next` rebuilds it from the journal.');
  }
  if (finished.format > RESULT_FORMAT) {
    throw noResult(`${resultFile(run)} was written by a later Conclave.`, 'Update Conclave.');
  }
  return finished;
}

export function writeFinishedRun(run: Run, finished: Finish & Omit<FinishedRun, 'format' | 'status'>): void {
  writeJson(resultFile(run), { format: RESULT_FORMAT, ...finished }, { durable: true });
}
