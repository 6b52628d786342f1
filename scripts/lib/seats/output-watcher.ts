import { printable } from '../base/text.ts';
import { EventReader } from './events.ts';
import { isPermanent } from './failures.ts';
import type { Events } from './record.ts';

export const MAX_ANSWER_BYTES = 2 ** 20;
const MAX_TEXT_BYTES = 16 * 2 ** 20;
const MAX_EVENT_BYTES = 8 * 2 ** 20;
const MAX_STREAM_BYTES = 256 * 2 ** 20;
const WATCHED_STDERR_BYTES = 2 ** 20;
const NEWLINE = 0x0a;
/** A program that only mentioned an error has this long to begin its answer. */
const GRACE_MS = 3000;
/** Trouble that a program says it can do without. */
const WARNING = /\b(?:warn(?:ing)?|mcp|plugin|telemetry|skipp(?:ed|ing)|ignor(?:ed|ing)|continuing|falling back)\b/i;

/** Follows a seat's output as it comes, and stops a seat that floods or that cannot succeed. */
export class OutputWatcher {
  readonly events?: EventReader;
  stopped?: 'flood' | 'refused';
  private readonly stopper = new AbortController();
  private readonly stdoutLines = lineSplitter(MAX_EVENT_BYTES, (line) => this.readEvent(line));
  private readonly stderrLines = lineSplitter(8192, (line) => this.readErrorLine(line));
  private stdoutBytes = 0;
  private stderrBytes = 0;
  private graceTimer?: NodeJS.Timeout;

  constructor(
    rules: Events | undefined,
    private readonly brief: string,
  ) {
    this.events = rules && new EventReader(rules);
  }

  get signal(): AbortSignal {
    return this.stopper.signal;
  }

  readonly onStdout = (chunk: Buffer): void => {
    if (this.stopped === 'flood') return;
    this.stdoutBytes += chunk.length;
    if (this.stdoutBytes > (this.events ? MAX_STREAM_BYTES : MAX_TEXT_BYTES)) this.stop('flood');
    else if (this.events) this.stdoutLines.add(chunk);
    else clearTimeout(this.graceTimer);
  };

  readonly onStderr = (chunk: Buffer): void => {
    if (this.stderrBytes > WATCHED_STDERR_BYTES) return;
    this.stderrBytes += chunk.length;
    this.stderrLines.add(chunk);
  };

  finish(): void {
    clearTimeout(this.graceTimer);
    this.stdoutLines.flush();
  }

  /** The lines of stderr that are the program's own, since some echo the brief there. */
  errorLines(stderr: string): string[] {
    const echoed = new Set(this.brief.split('\n').map((line) => line.trim()));
    const lines = printable(stderr).split('\n');
    return lines.map((line) => line.trim().slice(0, 2000)).filter((line) => line && !echoed.has(line));
  }

  private readEvent(line: string): void {
    if (!this.events) return;
    this.events.read(line);
    if (this.events.answer.length > MAX_ANSWER_BYTES) this.stop('flood');
    this.stopIfRefused(this.events);
  }

  /** One refusal is not yet sure: a CLI meets it by renewing an expired login. */
  private stopIfRefused({ retries }: EventReader): void {
    if (retries.filter(isPermanent).length > 1) this.stop('refused');
  }

  private readErrorLine(line: string): void {
    if (this.events) {
      this.events.readLog(line);
      this.stopIfRefused(this.events);
    } else if (this.stdoutBytes === 0 && this.isOwnRefusal(printable(line).trim())) {
      this.graceTimer ??= setTimeout(() => this.stop('refused'), GRACE_MS);
    }
  }

  private isOwnRefusal(line: string): boolean {
    return isPermanent(line) && !WARNING.test(line) && !this.brief.includes(line);
  }

  private stop(why: NonNullable<OutputWatcher['stopped']>): void {
    this.stopped ??= why;
    this.stopper.abort();
  }
}

/** Turns a stream's chunks into lines. One over `maxBytes` is dropped as it comes, so a flood is never held. */
export function lineSplitter(
  maxBytes: number,
  onLine: (line: string) => void,
): { add(chunk: Buffer): void; flush(): void } {
  let parts: Buffer[] = [];
  let size = 0;
  const hold = (part: Buffer): void => {
    size += part.length;
    if (size > maxBytes) parts = [];
    else parts.push(part);
  };
  const flush = (): void => {
    if (size > 0 && size <= maxBytes) onLine(Buffer.concat(parts).toString());
    parts = [];
    size = 0;
  };
  const add = (chunk: Buffer): void => {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      hold(chunk.subarray(start, end));
      flush();
      start = end + 1;
    }
    hold(chunk.subarray(start));
  };
  return { add, flush };
}
