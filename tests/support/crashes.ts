import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import glob from 'fast-glob';
import { listFolder } from '../../scripts/lib/base/files.ts';
import { isAlive } from '../../scripts/lib/process/identity.mjs';
import { until } from './sandbox.ts';

/** The journal of the sandbox's latest run. */
export const journalOf = (box) =>
  glob
    .sync('projects/*/runs/*/journal.jsonl', { cwd: join(box.home, '.local/state/conclave'), absolute: true })
    .sort()
    .at(-1);

/**
 * Takes a finished run back to each entry of its journal in turn, as a kill just before the next entry was whole would
 * have left it, and yields how `resume` ends it. Every action runs a second time on the way.
 */
export async function* resumeFromEveryEntry(box, resume = () => box.conclave(['next', 'last', '--json'])) {
  const journal = journalOf(box);
  const lines = readFileSync(journal, 'utf8').split(/(?<=\n)/);
  for (let kept = lines.length; kept > 0; kept--) {
    writeFileSync(journal, lines.slice(0, kept).join('') + (lines[kept]?.slice(0, 12) ?? ''));
    for (const name of ['result.json', 'handed'])
      rmSync(join(dirname(journal), name), { recursive: true, force: true });
    yield await resume();
  }
}

/** The whole entries of that journal. */
export const entriesOf = (box) =>
  readFileSync(journalOf(box), 'utf8')
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));

/** The live worker of the sandbox's latest run, if it has one. */
export function workerOf(box) {
  const folder = join(dirname(journalOf(box)), 'workers');
  const last = Math.max(0, ...listFolder(folder).map(Number).filter(Number.isInteger));
  const [line] = last > 0 ? readFileSync(join(folder, String(last)), 'utf8').split('\n') : [];
  const worker = line && JSON.parse(line);
  return worker && isAlive(worker) ? worker : undefined;
}

export async function stopWorker(box) {
  const worker = workerOf(box);
  if (!worker) return;
  process.kill(worker.pid, 'SIGKILL');
  await until(() => !isAlive(worker));
}
