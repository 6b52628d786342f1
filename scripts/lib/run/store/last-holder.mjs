// Reads who holds a run. Plain JavaScript with no dependencies, because the launcher asks too.
import { join } from 'node:path';
import { fs } from '../../base/builtins.mjs';
import { isAlive } from '../../process/identity.mjs';

/** @param {{ state: string }} run */
export function isHeld(run) {
  const [worker] = lastHolder(run).processes;
  return worker !== undefined && isAlive(worker);
}

/**
 * The worker, then the programs that it started. A released file is empty.
 * @param {{ state: string }} run
 * @returns {{ number: number, processes: import('../../process/process-tree.ts').ProcessTree[] }}
 */
export function lastHolder(run) {
  const folder = join(run.state, 'workers');
  const names = fs.existsSync(folder) ? fs.readdirSync(folder) : [];
  const number = Math.max(0, ...names.map(Number).filter(Number.isInteger));
  const lines = number > 0 ? fs.readFileSync(holderFile(run, number), 'utf8').split('\n').slice(0, -1) : [];
  return { number, processes: lines.map((line) => JSON.parse(line)) };
}

/** @param {{ state: string }} run @param {number} number */
export const holderFile = ({ state }, number) => join(state, 'workers', String(number));
