import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { duration, printable } from '../base/text.ts';
import { type Exit, runProcess } from '../process/run.ts';
import { failure, kindOf } from './failures.ts';
import { prepare } from './invocation.ts';
import { Listener, MAX_ANSWER_BYTES } from './listener.ts';
import { locate } from './locate.ts';
import type { CliRecord } from './record.ts';
import type { Answer, Failure, Request } from './seat.ts';

/** Linux limits one argument, and Windows the whole command line. */
const MAX_ARGUMENT_BYTES = process.platform === 'win32' ? 30_000 : 130_000;

export async function askCli(record: CliRecord, request: Request): Promise<Answer | Failure> {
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
    return account(record, exit, listener, request.timeoutMs);
  });
}

const scratchFolders = new Set<string>();
const remove = (folder: string): void => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
process.once('exit', () => scratchFolders.forEach(remove));

/** Lends a private, empty folder, which is gone afterwards and after Ctrl-C. */
export async function inScratchFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'conclave-seat-')));
  scratchFolders.add(folder);
  try {
    return await work(folder);
  } finally {
    scratchFolders.delete(folder);
    remove(folder);
  }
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

/** Judges by the exit and the error channels. The words of an answer never make it a failure. */
function account(record: CliRecord, exit: Exit, listener: Listener, timeoutMs: number): Answer | Failure {
  const { events, stopped } = listener;
  if (stopped === 'flood') return failure(record, 'too-large', 'It printed far more than an answer, and was stopped.');
  if (exit.ended === 'aborted' && !stopped) return failure(record, 'error', 'It was cancelled.');

  const text = printable(events ? events.answer : exit.stdout).trim();
  if (text && exit.code === 0 && !events?.failures.length) {
    return { ok: true, text, model: events?.model ?? record.model ?? null, usage: events?.usage ?? null };
  }
  return diagnose(record, exit, listener, timeoutMs);
}

function diagnose(record: CliRecord, exit: Exit, listener: Listener, timeoutMs: number): Failure {
  const { events } = listener;
  const reported = [...(events?.retries ?? []), ...(events?.failures ?? [])];
  const errors = [...listener.complaints(exit.stderr).slice(-200), ...reported];
  const telling = errors.findLast((line) => kindOf(line, record.signs));
  const kind = telling && kindOf(telling, record.signs);
  const late = exit.ended === 'timed-out' && `No answer within ${duration(timeoutMs)}.`;
  if (kind) return failure(record, kind, late ? `${late} ${telling}` : telling);
  const lastWords = reported.at(-1) ?? lastComplaint(errors);
  if (late) return failure(record, 'timeout', `${late} ${lastWords}`);
  return failure(record, exit.code === 0 ? 'empty' : 'error', `${howItEnded(exit)} ${lastWords}`);
}

/** A crash ends with a stack trace, and its cause stands above that. */
const lastComplaint = (lines: string[]): string =>
  lines.findLast((line) => /error|fatal|panic|fail/i.test(line) && !line.startsWith('at ')) ?? lines.at(-1) ?? '';

function howItEnded({ ended, code, signal }: Exit): string {
  if (ended === 'not-started') return 'It could not be started.';
  if (signal) return `It was killed by ${signal}.`;
  return code === 0 ? 'It ended without an answer.' : `It exited with code ${code}.`;
}
