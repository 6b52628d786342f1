import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const scratchFolders = new Set<string>();
const WHOLE = { recursive: true, force: true, maxRetries: 3 };
process.once('exit', () => {
  for (const folder of scratchFolders) rmSync(folder, WHOLE);
});

/** Lends a private, empty folder for a program to run in, which is gone afterwards and after Ctrl-C. */
export async function inScratchFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'conclave-scratch-')));
  scratchFolders.add(folder);
  try {
    return await work(folder);
  } finally {
    rmSync(folder, WHOLE);
    scratchFolders.delete(folder);
  }
}
