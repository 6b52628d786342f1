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

  const admitted = admittedFailure(record, exit);
  if (admitted) return failure(record, kindByRecord(admitted, record) ?? kindOf(admitted) ?? 'error', admitted);

  const text = answerText(record, exit, watcher);
  // An editor's work is in its files, so it may say nothing, unless it complains.
  const answered = text !== '' || (edit && !cause(record, exit, watcher).kind);
  if (answered && exit.code === 0 && !events?.failures.length) {
    return { ok: true, text, model: events?.model ?? record.model ?? null, usage: events?.usage ?? null };
  }
  return failureOf(record, exit, watcher, timeoutMs);
}

function failureOf(record: CliRecord, exit: Exit, watcher: OutputWatcher, timeoutMs: number): Failure {
  const { events } = watcher;
  const { kind, line } = cause(record, exit, watcher);
  if (exit.ended === 'timed-out')
    return failure(record, kind ?? 'timeout', `No answer within ${duration(timeoutMs)}. ${line}`);
  if (kind) return failure(record, kind, line);
  const silent = exit.code === 0 && !events?.retries.length && !events?.failures.length;
  return failure(record, silent ? 'empty' : 'error', `${howItEnded(exit)} ${line}`);
}

function answerText({ wrapping_pattern }: CliRecord, exit: Exit, { events }: OutputWatcher): string {
  const text = printable(events ? events.answer : exit.stdout);
  return (wrapping_pattern ? text.replace(new RegExp(wrapping_pattern, 'gm'), '') : text).trim();
}

/** What a CLI that exits 0 whatever happened prints when it has failed. */
function admittedFailure({ failure_pattern }: CliRecord, { stderr, stdout }: Exit): string | undefined {
  if (!failure_pattern) return undefined;
  const pattern = new RegExp(failure_pattern, 'm');
  return (pattern.exec(printable(stderr)) ?? pattern.exec(printable(stdout)))?.[0];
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
