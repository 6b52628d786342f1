import { statfsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { stateFolder } from './places.mjs';

const COMPLAINTS = /no space left|ENOSPC|out of diskspace|disk (is )?full|(unable to|could not|cannot) write/i;
/** Not zero, since a program that fails removes what it had half written. */
const SCARCE_BYTES = 64 * 2 ** 20;

/**
 * Throws if a program failed for want of room, which says nothing of a fix or a seat and must not be recorded as if it
 * did. Its words alone will not do, since a test may well be about a full disk.
 */
export function throwIfDiskFull(complaint: string, folder: string): void {
  if (!COMPLAINTS.test(complaint)) return;
  const full = [folder, stateFolder(), tmpdir()].find(isScarce);
  if (full) {
    throw Object.assign(new Error(`There is no space left on the disk that holds ${full}.`), { code: 'ENOSPC' });
  }
}

function isScarce(folder: string): boolean {
  try {
    const { bavail, bsize } = statfsSync(folder);
    return bavail * bsize < SCARCE_BYTES;
  } catch {
    return false;
  }
}
