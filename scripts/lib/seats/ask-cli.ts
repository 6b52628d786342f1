import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readText } from '../base/files.ts';
import { runProcess } from '../process/run.ts';
import { account } from './account.ts';
import { eventsIn } from './events.ts';
import { failure } from './failures.ts';
import { prepare } from './invocation.ts';
import { Listener, MAX_ANSWER_BYTES } from './listener.ts';
import { locate } from './locate.ts';
import type { CliRecord } from './record.ts';
import { inScratchFolder } from './scratch.ts';
import type { Answer, Failure, SeatRequest } from './seat.ts';

/** Linux limits one argument, and Windows the whole command line. */
const MAX_ARGUMENT_BYTES = process.platform === 'win32' ? 30_000 : 130_000;

export async function askCli(record: CliRecord, request: SeatRequest): Promise<Answer | Failure> {
  const refusal = refuse(record, request.brief);
  if (refusal) return refusal;
  const program = await locate(record);
  if (!program.ok) return program;

  return inScratchFolder(async (scratch) => {
    const { args, ...options } = await prepare(record, program.path, request, scratch);
    const listener = new Listener(record.events, request.brief);
    const exit = await runProcess(program.path, args, {
      ...options,
      timeoutMs: request.timeoutMs,
      signal: AbortSignal.any([listener.signal, ...(request.signal ? [request.signal] : [])]),
      keepBytes: MAX_ANSWER_BYTES,
      onStdout: listener.onStdout,
      onStderr: listener.onStderr,
    });
    listener.finish();
    const usageFile = record.events?.usage?.file && join(scratch, record.events.usage.file);
    if (usageFile && existsSync(usageFile)) listener.events?.readUsage(eventsIn(readText(usageFile))[0]);
    return account(record, exit, listener, request.timeoutMs);
  });
}

function refuse(record: CliRecord, brief: string): Failure | undefined {
  if (record.input_mode === 'model-arg' && !record.model) {
    return failure(record, 'bad-model', `${record.binary} needs the name of a model.`);
  }
  const [size, limit, unit] =
    record.input_mode === 'prompt-arg'
      ? [Buffer.byteLength(brief), MAX_ARGUMENT_BYTES, 'bytes']
      : [brief.length, record.max_brief_chars ?? Number.POSITIVE_INFINITY, 'characters'];
  if (size <= limit) return undefined;
  return failure(record, 'too-large', `The brief has ${size} ${unit}, and ${record.binary} takes at most ${limit}.`);
}
