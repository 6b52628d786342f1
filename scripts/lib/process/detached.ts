import { spawn } from 'node:child_process';
import { closeSync, openSync, writeFileSync } from 'node:fs';

const LOG_ROOM_BYTES = 4096;

/** Starts a Node script that outlives this process. `exited` has its exit code, should it end first. */
export function startDetached(
  args: readonly string[],
  logFile: string,
): { exited: Promise<number | null>; stop(): void } {
  // Room is taken beforehand, so that the script can still say that the disk is full.
  writeFileSync(logFile, ' '.repeat(LOG_ROOM_BYTES));
  const log = openSync(logFile, 'r+');
  const child = spawn(process.execPath, args, { detached: true, stdio: ['ignore', log, log], windowsHide: true });
  closeSync(log);
  child.unref();
  return {
    exited: new Promise((resolve) => child.once('exit', resolve).once('error', () => resolve(null))),
    stop: () => void child.kill(),
  };
}
