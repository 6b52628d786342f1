import { printable } from '../base/text.ts';
import { EventReader } from './events.ts';
import { isHopeless } from './failures.ts';
import { lineSplitter } from './lines.ts';
import type { Events } from './record.ts';

export const MAX_ANSWER_BYTES = 2 ** 20;
const MAX_TEXT_BYTES = 16 * 2 ** 20;
const MAX_EVENT_BYTES = 8 * 2 ** 20;
const MAX_STREAM_BYTES = 256 * 2 ** 20;
const WATCHED_STDERR_BYTES = 2 ** 20;
/** A program that only mentioned an error has this long to begin its answer. */
const BENEFIT_OF_DOUBT_MS = 3000;
/** Trouble that a program says it can do without. */
const ASIDE = /\b(?:warn(?:ing)?|mcp|plugin|telemetry|skipp(?:ed|ing)|ignor(?:ed|ing)|continuing|falling back)\b/i;

/** Follows a seat's output as it comes, and stops a seat that floods or that cannot succeed. */
export class Listener {
  readonly events?: EventReader;
  stopped?: 'flood' | 'hopeless';
  private readonly stopper = new AbortController();
  private readonly stdoutLines = lineSplitter(MAX_EVENT_BYTES, (line) => this.readEvent(line));
  private readonly stderrLines = lineSplitter(8192, (line) => this.readComplaint(line));
  private stdoutBytes = 0;
  private stderrBytes = 0;
  private doubt?: NodeJS.Timeout;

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
    else clearTimeout(this.doubt);
  };

  readonly onStderr = (chunk: Buffer): void => {
    if (this.stderrBytes > WATCHED_STDERR_BYTES) return;
    this.stderrBytes += chunk.length;
    this.stderrLines.add(chunk);
  };

  finish(): void {
    clearTimeout(this.doubt);
    this.stdoutLines.flush();
  }

  /** The lines of stderr that are the program's own, since some echo the brief there. */
  complaints(stderr: string): string[] {
    const echoed = new Set(this.brief.split('\n').map((line) => line.trim()));
    const lines = printable(stderr).split('\n');
    return lines.map((line) => line.trim().slice(0, 2000)).filter((line) => line && !echoed.has(line));
  }

  private readEvent(line: string): void {
    if (!this.events) return;
    this.events.read(line);
    if (this.events.answer.length > MAX_ANSWER_BYTES) this.stop('flood');
    this.weighRetries(this.events);
  }

  /** One refusal is not yet sure: a CLI meets it by renewing an expired login. */
  private weighRetries({ retries }: EventReader): void {
    if (retries.filter(isHopeless).length > 1) this.stop('hopeless');
  }

  private readComplaint(line: string): void {
    if (this.events) {
      this.events.readLog(line);
      this.weighRetries(this.events);
    } else if (this.stdoutBytes === 0 && this.isOwnRefusal(printable(line).trim())) {
      this.doubt ??= setTimeout(() => this.stop('hopeless'), BENEFIT_OF_DOUBT_MS);
    }
  }

  private isOwnRefusal(line: string): boolean {
    return isHopeless(line) && !ASIDE.test(line) && !this.brief.includes(line);
  }

  private stop(why: NonNullable<Listener['stopped']>): void {
    this.stopped ??= why;
    this.stopper.abort();
  }
}
