import { execFileSync } from 'node:child_process';
import { sandbox } from '../tests/support/sandbox.ts';

type Work = () => unknown;

export interface Row {
  work: string;
  measured: string;
  target: string;
  holds: boolean;
}

export const bareNode: Work = () => execFileSync(process.execPath, ['-e', '0'], { env: {} });

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

interface Comparison {
  name: string;
  work: Work;
  beside: { name: string; work: Work };
  atMost: number;
  /** Runs untimed before each pair. */
  prepare?: Work;
  pairs?: number;
}

/**
 * Times the work and its yardstick in turns, after one untimed pair. A shared machine's speed drifts by half within a
 * minute, so each run is held against the one beside it, and the median of those ratios counts.
 */
export async function ratio({ name, work, beside, atMost, prepare, pairs = 7 }: Comparison): Promise<Row> {
  const ours: number[] = [];
  const theirs: number[] = [];
  for (let pair = 0; pair <= pairs; pair++) {
    await prepare?.();
    theirs.push(await time(beside.work));
    ours.push(await time(work));
  }
  const [mine, yardstick] = [median(ours.slice(1)), median(theirs.slice(1))];
  const times = median(ours.map((ms, pair) => ms / Number(theirs[pair])).slice(1));
  return {
    work: `${name}, beside ${beside.name}`,
    measured: `${times.toFixed(2)} (${mine.toFixed(0)} ms / ${yardstick.toFixed(0)} ms)`,
    target: `at most ${atMost}`,
    holds: times <= atMost,
  };
}

/** The peak resident memory of the Node process that ends last, of those that the work starts with these variables. */
export async function peakMegabytes(work: (env: NodeJS.ProcessEnv) => unknown): Promise<number> {
  const note = "require('fs').writeFileSync(__dirname + '/peak', String(process.resourceUsage().maxRSS))";
  const box = sandbox({ git: false, files: { 'peak.cjs': `process.on('exit', () => ${note});` } });
  await work({ NODE_OPTIONS: `--require ${box.path('peak.cjs')}` });
  return Math.round(Number(box.read('peak')) / 1024);
}

async function time(work: Work): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}
