import { MAX_ATTEMPTS } from '../agent.ts';
import { type Bill, billOf, reachedCap, tokensOf } from '../usage.ts';
import type { Entry, HostStep, Journal, Reply, Start } from './journal.ts';

export interface Spending {
  calls: number;
  callsLeft: number;
  /** Those that were measured. */
  tokens: number;
  usage: Bill;
  /** The flag whose cap on tokens or dollars is reached. No calls are left then. */
  cap?: string;
  /** Since the run began. */
  ms: number;
}

type EntryOf<Type extends Entry['type']> = Extract<Entry, { type: Type }>;

export const attemptKey = ({ step, attempt }: { step: string; attempt: number }): string => `${step}#${attempt}`;

/** What a journal says, by step name. */
export class History {
  readonly start: Start;
  readonly results = new Map<string, EntryOf<'result'>>();
  readonly calls = new Map<string, EntryOf<'call'>>();
  readonly hostSteps = new Map<string, HostStep>();
  readonly replies = new Map<string, Reply>();
  readonly readings = new Map<string, EntryOf<'reading'>>();
  readonly signals = new Map<string, string>();
  readonly approved = new Set<string>();
  readonly notes: string[] = [];
  /** Whether only the host or the user has work to do. */
  idle = false;
  private plannedCalls = 0;

  constructor(journal: Journal) {
    this.start = journal.start;
    for (const entry of journal.entries) this.add(entry);
  }

  add(entry: Entry): void {
    this.idle = entry.type === 'idle';
    switch (entry.type) {
      case 'result':
        this.results.set(entry.step, entry);
        this.plannedCalls += entry.calls ?? 0;
        if (entry.note) this.notes.push(entry.note);
        break;
      case 'call':
        this.calls.set(attemptKey(entry), entry);
        break;
      case 'offer':
        this.hostSteps.set(attemptKey(entry), entry);
        this.withdraw(entry.commands ?? []);
        break;
      case 'answer':
      case 'failure':
        this.replies.set(attemptKey(entry), entry);
        break;
      case 'reading':
        this.readings.set(attemptKey(entry), entry);
        break;
      case 'signal':
        this.signals.set(entry.id, entry.text);
        break;
      case 'approval':
        for (const command of entry.commands) this.approved.add(command);
    }
  }

  /** Commands that the user is asked about do not count as approved, whatever was said of them before. */
  withdraw(commands: readonly string[]): void {
    for (const command of commands) this.approved.delete(command);
  }

  /** The steps that wait for the host or the user. */
  openHostSteps(): HostStep[] {
    return [...this.hostSteps.values()].filter((hostStep) => this.isOpen(hostStep));
  }

  /** The seats that have been asked and have not answered. */
  openCalls(): EntryOf<'call'>[] {
    return [...this.calls.values()].filter((call) => call.seat && this.isOpen(call));
  }

  spending(): Spending {
    const limit = Math.min(this.start.maxCalls ?? Number.POSITIVE_INFINITY, this.plannedCalls * MAX_ATTEMPTS);
    const usages = [...this.replies].flatMap(([key, reply]) => {
      if (!this.calls.has(key)) return [];
      if (reply.type === 'answer') return [reply.usage];
      // A call that was cut off has used what nobody counted. Any other has used what it said, or nothing.
      return reply.kind === 'timeout' || reply.kind === 'withdrawn' ? [null] : (reply.usage ?? []);
    });
    const usage = billOf(this.calls.size, usages);
    const cap = reachedCap(usage, this.start);
    return {
      calls: this.calls.size,
      callsLeft: cap ? 0 : limit - this.calls.size,
      tokens: tokensOf(usage),
      usage,
      cap,
      ms: Date.now() - Date.parse(this.start.at),
    };
  }

  private isOpen(asked: { step: string; attempt: number }): boolean {
    return !this.replies.has(attemptKey(asked)) && !this.results.has(asked.step);
  }
}
