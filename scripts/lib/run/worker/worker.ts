import { setMaxListeners } from 'node:events';
import { existsSync, type FSWatcher, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Project } from '../../base/places.mjs';
import { attemptKey, History } from '../store/history.ts';
import { type Message, unread, watchInbox } from '../store/inbox.mjs';
import { type Entry, type HostStep, type Journal, JournalWriter } from '../store/journal.ts';
import { type Run, runFolder } from '../store/runs.ts';

const INBOX_POLL_MS = 20;
/** With no host, nobody waits on a message but the user who cancels or signals. */
const UNHOSTED_POLL_MS = 200;
/** While the inbox is watched, polling only makes up for a missed event. */
const IDLE_POLL_MS = 1000;
/** Subagents answer within this, and a worker that is still there saves `next` a third of its time. */
const LINGER_MS = 30 * 60_000;

export interface WorkerOptions {
  /** A command that is only visiting must return in time, so it leaves seats and slow actions to a worker that stays. */
  visiting?: boolean;
  /** Hears of each notice and reply before the run goes on. */
  onNews?: (history: History) => void;
}

/** A worker's hold on its run: it records what happens, takes in the inbox, and knows whether any work is under way. */
export class Worker {
  readonly history: History;
  readonly folder: string;
  private readonly writer: JournalWriter;
  private readonly stopper = new AbortController();
  private readonly work = new Set<Promise<unknown>>();
  private readonly watchers = new Set<() => void>();
  private readonly drafts: HostStep[] = [];
  private preparations = 0;
  private leaveAt = 0;
  private unsynced = false;
  private hasLeftWork = false;
  private inbox: FSWatcher | undefined;
  private wake = (): void => {};

  constructor(
    readonly run: Run,
    readonly project: Project,
    journal: Journal,
    readonly options: WorkerOptions,
  ) {
    this.history = new History(journal);
    this.folder = runFolder(project, run.id);
    this.writer = new JournalWriter(run.journal, journal.bytes.length);
    setMaxListeners(0, this.stopper.signal);
  }

  get abort(): AbortSignal {
    return this.stopper.signal;
  }

  /** Returns the entry as a later replay will read it, so that both go the same way. */
  record<Made extends Entry>(entry: Made): Made {
    this.abort.throwIfAborted();
    const stored: Made = JSON.parse(JSON.stringify(entry));
    this.writer.append([stored]);
    this.unsynced ||= entry.type === 'answer';
    this.history.add(stored);
    if ('note' in stored || stored.type === 'reading' || stored.type === 'failure') this.options.onNews?.(this.history);
    return stored;
  }

  /** Steps are published together, so that the host gets parallel ones in one go. */
  sendToHost(hostStep: Omit<HostStep, 'type' | 'at'>): void {
    if (!this.history.hostSteps.has(attemptKey(hostStep)))
      this.drafts.push({ type: 'offer', at: Date.now(), ...hostStep });
  }

  stepFiles(step: string, attempt = 1): { brief: string; answer: string } {
    const file = (name: string): string =>
      join(this.folder, 'steps', step, `${name}${attempt > 1 ? `-${attempt}` : ''}.md`);
    return { brief: file('brief'), answer: file('answer') };
  }

  /** Marks work of our own, which keeps the worker from leaving. Every wait for I/O goes through here. */
  async busy<T>(task: () => T | Promise<T>): Promise<T> {
    const running = Promise.resolve().then(task);
    this.work.add(running);
    try {
      return await running;
    } finally {
      this.work.delete(running);
      this.wake();
    }
  }

  /** Work that a step needs before it can go to the host. Its parallel steps wait for it. */
  prepare<T>(task: () => Promise<T>): Promise<T> {
    this.preparations++;
    return this.busy(task).finally(() => this.preparations--);
  }

  /** Resolves with what `look` finds, now or once a message has made it so. */
  when<T>(look: () => T | undefined): Promise<T> {
    return new Promise((resolve) => {
      const watcher = (): void => {
        const found = look();
        if (found === undefined) return;
        this.watchers.delete(watcher);
        resolve(found);
      };
      this.watchers.add(watcher);
      watcher();
    });
  }

  /** For a step that a visitor may not begin. It never ends, and the run is left as a kill would leave it. */
  leaveUndone(): Promise<never> {
    this.hasLeftWork = true;
    return new Promise(() => {});
  }

  signalled = (test?: (signal: string, at: number) => boolean): boolean =>
    test !== undefined && [...this.history.signals.values()].some(test);

  /** Serves the inbox until `over` holds, the run is cancelled, or only the host has work and takes its time. */
  async serve(over: () => boolean): Promise<'cancelled' | undefined> {
    for (;;) {
      const files = unread(this.run);
      if (this.takeMessages(files) === 'cancel') return 'cancelled';
      await nextTurn();
      // Commands wait while there is mail, so none hands out a step that one of these messages has just withdrawn.
      for (const file of files) rmSync(file);
      if (over()) return undefined;
      if (this.preparations === 0) this.publish();
      if (this.work.size === 0 && unread(this.run).length === 0 && !this.lingers()) return undefined;
      await this.pause();
    }
  }

  /** Stops all work, and waits for its processes to end. */
  async close(): Promise<void> {
    this.stopper.abort();
    this.inbox?.close();
    await Promise.allSettled(this.work);
    this.writer.close();
  }

  /** Notes that only the host has work, and says whether to stay for its answer. */
  private lingers(): boolean {
    if (!this.history.idle && !this.hasLeftWork) {
      this.record({ type: 'idle' });
      const stays = this.history.start.host && !this.options.visiting;
      this.leaveAt = Date.now() + (stays ? LINGER_MS : 0);
      if (stays) this.inbox ??= watchInbox(this.run, () => this.wake());
    }
    return Date.now() < this.leaveAt && existsSync(this.run.journal);
  }

  private pause(): Promise<void> {
    const resting = this.inbox && this.history.idle && unread(this.run).length === 0;
    const working = this.history.start.host ? INBOX_POLL_MS : UNHOSTED_POLL_MS;
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, resting ? IDLE_POLL_MS : working);
      this.wake = () => resolve(clearTimeout(timer));
    });
  }

  private publish(): void {
    const hostSteps = this.drafts.splice(0);
    if (hostSteps.length > 0) this.writer.append(hostSteps);
    for (const hostStep of hostSteps) this.history.add(hostStep);
  }

  private takeMessages(files: string[]): 'cancel' | undefined {
    for (const file of files) {
      const message: Message = JSON.parse(readFileSync(file, 'utf8'));
      if (message.type === 'cancel') return 'cancel';
      const entry = this.entryFor(message, basename(file));
      if (entry) this.record(entry);
    }
    if (files.length > 0 || this.unsynced) this.writer.sync();
    this.unsynced = false;
    for (const watcher of [...this.watchers]) watcher();
    return undefined;
  }

  /** Only a step that waits for the host takes a reply, so a seat's step takes none, and the first reply stands. */
  private entryFor(message: Exclude<Message, { type: 'cancel' }>, id: string): Entry | undefined {
    if (message.type === 'restart') return undefined;
    if (message.type === 'approval') return message;
    if (message.type === 'signal') return { ...message, id };
    const hostStep = this.history.openHostSteps().find((open) => attemptKey(open) === attemptKey(message));
    if (!hostStep) return undefined;
    const ms = Date.now() - hostStep.at;
    return message.type === 'answer' ? { ...message, ms } : { ...message, kind: 'error', ms };
  }
}
