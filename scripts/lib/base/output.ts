// Gets a command's result out whole, or ends the command as failed.
import { fstatSync, writeFileSync } from 'node:fs';
import { EXIT, errorCode, errorMessage } from './errors.ts';
import { tell } from './terminal.ts';

/** Node's stream for a file takes a short write, as on a disk that fills up, for a whole one. */
export function printRaw(text: string): void {
  try {
    if (fstatSync(process.stdout.fd).isFile()) writeFileSync(process.stdout.fd, text);
    else process.stdout.write(text);
  } catch (error) {
    giveUp(error);
  }
}

/** A reader that leaves, as `head` does, changes no exit code, and nor does lost progress. A lost result does. */
export function handleOutputErrors(): void {
  process.stderr.on('error', () => {});
  process.stdout.on('error', giveUp);
}

function giveUp(error: unknown): never {
  if (errorCode(error) === 'EPIPE') process.exit();
  tell(`conclave: The result could not be printed: ${errorMessage(error)}`);
  tell('Free some space, or send it elsewhere. If this was a run, `conclave next last` prints it again.');
  process.exit(EXIT.noResult);
}

/** Left to itself, Node would first let V8 finish a collection. Output that a slow reader has yet to take comes first. */
export function exitIfAllIsPrinted(): void {
  const { stdout, stderr } = process;
  if (!stdout.errored && stdout.writableLength + stderr.writableLength === 0) process.exit();
}
