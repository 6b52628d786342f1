import { existsSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readText } from '../base/files.ts';
import { runProcess } from '../process/run.ts';
import { undeliverable } from './brief.ts';
import { cliReply } from './cli-reply.ts';
import { eventsIn } from './events.ts';
import { prepare } from './invocation.ts';
import { locate } from './locate.ts';
import { MAX_ANSWER_BYTES, OutputWatcher } from './output-watcher.ts';
import type { CliRecord } from './record.ts';
import type { Answer, Failure, SeatRequest } from './seat.ts';

const scratchFolders = new Set<string>();
const WHOLE = { recursive: true, force: true, maxRetries: 3 };
process.once('exit', () => {
  for (const folder of scratchFolders) rmSync(folder, WHOLE);
});

export async function askCli(record: CliRecord, request: SeatRequest): Promise<Answer | Failure> {
  const refusal = undeliverable(record, request.brief);
  if (refusal) return refusal;
  const program = await locate(record);
  if (!program.ok) return program;

  return inScratchFolder(async (scratch) => {
    const { args, ...options } = await prepare(record, program.path, request, scratch);
    const watcher = new OutputWatcher(record.events, request.brief);
    const exit = await runProcess(program.path, args, {
      ...options,
      timeoutMs: request.timeoutMs,
      signal: AbortSignal.any([watcher.signal, ...(request.signal ? [request.signal] : [])]),
      keepBytes: MAX_ANSWER_BYTES,
      onStdout: watcher.onStdout,
      onStderr: watcher.onStderr,
    });
    watcher.finish();
    const usageFile = record.events?.usage?.file && join(scratch, record.events.usage.file);
    if (usageFile && existsSync(usageFile)) watcher.events?.readUsage(eventsIn(readText(usageFile))[0]);
    return cliReply(record, exit, watcher, request.timeoutMs);
  });
}

/** Lends a private, empty folder, which is gone afterwards and after Ctrl-C. */
export async function inScratchFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'conclave-seat-')));
  scratchFolders.add(folder);
  try {
    return await work(folder);
  } finally {
    await rm(folder, WHOLE);
    scratchFolders.delete(folder);
  }
}
