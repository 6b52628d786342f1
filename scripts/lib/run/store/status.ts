import { type Ending, readEnding } from './finished-run.ts';
import type { History } from './history.ts';
import { isHeld } from './holder.ts';
import { type Run, readHistory } from './runs.ts';

/** Where a run stands, as anyone can read it without holding the run. */
export type Standing = { status: Ending['status']; ending: Ending } | Unfinished;

export interface Unfinished {
  status: 'waiting' | 'running' | 'interrupted';
  ending?: undefined;
  history: History;
  /** Whether a live worker holds it. */
  held: boolean;
}

export function standingOf(run: Run): Standing {
  // A worker writes before it lets go, so asking in this order never takes a clean exit for a crash.
  const held = isHeld(run);
  const ending = readEnding(run);
  if (ending) return { status: ending.status, ending };
  const history = readHistory(run);
  if (!held) return { status: history.idle ? 'waiting' : 'interrupted', history, held };
  return { status: history.openOffers().length > 0 ? 'waiting' : 'running', history, held };
}
