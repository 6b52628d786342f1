import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readText } from '../base/files.ts';
import { runProcess } from '../process/run.ts';
import { inScratchFolder } from '../process/scratch.ts';
import { undeliverable } from './brief.ts';
import { cliReply } from './cli-reply.ts';
import { asEditor, runConfined } from './edit-cli.ts';
import { eventsIn } from './events.ts';
import { prepare } from './invocation.ts';
import { locate } from './locate.ts';
import { MAX_ANSWER_BYTES, OutputWatcher } from './output-watcher.ts';
import type { CliRecord } from './record.ts';
import { type Answer, type Failure, type SeatRequest, tokensIn } from './seat.ts';

export async function askCli(reader: CliRecord, request: SeatRequest): Promise<Answer | Failure> {
  const record = request.edit ? asEditor(reader, request.edit.mode) : reader;
  const refusal = undeliverable(record, request.brief);
  if (refusal) return refusal;
  const program = await locate(record);
  if (!program.ok) return program;

  return inScratchFolder(async (scratch) => {
    const { args, ...place } = await prepare(record, program.path, request, scratch);
    const watcher = new OutputWatcher(record.events, request.brief);
    const options = {
      ...place,
      timeoutMs: request.timeoutMs,
      signal: AbortSignal.any([watcher.signal, ...(request.signal ? [request.signal] : [])]),
      keepBytes: MAX_ANSWER_BYTES,
      onStdout: watcher.onStdout,
      onStderr: watcher.onStderr,
    };
    const exit = await (request.edit?.mode === 'sandboxed'
      ? runConfined(record, request.edit, { program: program.path, args, options, scratch })
      : runProcess(program.path, args, options));
    watcher.finish();
    const usageFile = record.events?.usage?.file && join(scratch, record.events.usage.file);
    if (usageFile && existsSync(usageFile)) watcher.events?.readUsage(eventsIn(readText(usageFile))[0]);
    const reply = cliReply(record, exit, watcher, request);
    const usage = watcher.events?.usage;
    return usage && tokensIn(usage) > 0 ? { ...reply, usage } : reply;
  });
}
