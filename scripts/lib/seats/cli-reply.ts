import { duration, printable } from '../base/text.ts';
import type { Exit } from '../process/run.ts';
import { failure, kindByRecord, kindOf } from './failures.ts';
import type { OutputWatcher } from './output-watcher.ts';
import type { CliRecord } from './record.ts';
import type { Answer, Failure, FailureKind, SeatRequest } from './seat.ts';

const STDERR_LINES = 200;

/** Judges by the exit and the error channels. The words of an answer never make it a failure. */
export function cliReply(
  record: CliRecord,
  exit: Exit,
  watcher: OutputWatcher,
  { timeoutMs, edit }: SeatRequest,
): Answer | Failure {
  const { events, stopped } = watcher;
  if (stopped === 'flood') return failure(record, 'too-large', 'It printed far more than an answer, and was stopped.');
  if (exit.ended === 'aborted' && !stopped) return failure(record, 'error', 'It was cancelled.');

  const text = printable(events ? events.answer : exit.stdout).trim();
  // An editor's work is in its files, so it may say nothing, unless it complains.
  const answered = text !== '' || (edit && !cause(record, exit, watcher).kind);
  if (answered && exit.code === 0 && !events?.failures.length) {
    return { ok: true, text, model: events?.model ?? record.model ?? null, usage: events?.usage ?? null };
  }
  const { kind, line } = cause(record, exit, watcher);
  if (exit.ended === 'timed-out')
    return failure(record, kind ?? 'timeout', `No answer within ${duration(timeoutMs)}. ${line}`);
  if (kind) return failure(record, kind, line);
  return failure(record, exit.code === 0 && !text ? 'empty' : 'error', `${howItEnded(exit)} ${line}`);
}

/** The latest line that shows a known error pattern; failing that, the seat's last words. */
function cause(record: CliRecord, exit: Exit, watcher: OutputWatcher): { kind?: FailureKind; line: string } {
  const { events } = watcher;
  const reported = [...(events?.retries ?? []), ...(events?.failures ?? [])].filter(Boolean);
  const stderr = watcher.errorLines(exit.stderr).slice(-STDERR_LINES);
  const logged = stderr.length > 0 || events || !exit.code ? stderr : loneLine(watcher.errorLines(exit.stdout));
  // A CLI with events also logs trouble that it got past, so its log decides only when it gave up without an event.
  const logDecides = !events || (Boolean(exit.code) && reported.length === 0);
  const suspects = [
    ...logged.map((line) => ({ line, kind: kindByRecord(line, record) ?? (logDecides ? kindOf(line) : undefined) })),
    ...reported.map((line) => ({ line, kind: kindByRecord(line, record) ?? kindOf(line) })),
  ];
  return suspects.findLast(({ kind }) => kind) ?? { line: reported.at(-1) ?? lastError(logged) };
}

/** Some programs give up with one line on stdout. More than that is an answer, which may discuss any error. */
const loneLine = (lines: string[]): string[] => (lines.length === 1 ? lines : []);

/** A crash ends with a stack trace, and its cause stands above that. */
const lastError = (lines: string[]): string =>
  lines.findLast((line) => /error|fatal|panic|fail/i.test(line) && !line.startsWith('at ')) ?? lines.at(-1) ?? '';

function howItEnded({ ended, code, signal }: Exit): string {
  if (ended === 'not-started') return 'It could not be started.';
  if (signal) return `It was killed by ${signal}.`;
  return code === 0 ? 'It ended without a whole answer.' : `It exited with code ${code}.`;
}
