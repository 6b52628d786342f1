import { showStatus, tell } from '../base/terminal.ts';
import { clip, duration, oneLine } from '../base/text.ts';
import { runningText } from '../process/running.ts';
import { hasEnded } from '../run/store/finished-run.ts';
import { untoldNotes } from '../run/store/handout.ts';
import type { History } from '../run/store/history.ts';
import type { Reply } from '../run/store/journal.ts';
import { type Run, readHistory } from '../run/store/runs.ts';
import { type RunStatus, readRunningCommands, type Unfinished } from '../run/store/status.ts';

/** Tells a person at a terminal how their run is going, on stderr. A host hears the notes with its steps instead. */
export class Progress {
  private readonly began = Date.now();
  private told: Set<string> | undefined;

  constructor(private readonly run: Run) {
    process.once('exit', this.sayHowToResume);
  }

  show(current: RunStatus): void {
    if (current.finished && !this.told) return;
    const history = current.finished ? readHistory(this.run) : current.history;
    if (history.start.host) return;
    this.tellNews(history);
    showStatus(process.stderr.isTTY && current.status === 'running' ? this.statusLine(current) : '');
  }

  readonly tellNews = (history: History): void => {
    for (const line of [...this.newReplies(history), ...untoldNotes(this.run, history.notes)]) tell(line);
  };

  close(): void {
    showStatus('');
    process.off('exit', this.sayHowToResume);
  }

  /** An answer is news once it has been read, and a failure at once. On a screen the status line stands for good news. */
  private newReplies({ replies, readings, calls }: History): string[] {
    const settled = [...replies].filter(
      ([key, { type }]) => calls.has(key) && (type === 'failure' || readings.has(key)),
    );
    const told = this.told ?? new Set(settled.map(([key]) => key));
    this.told = new Set(settled.map(([key]) => key));
    const isGood = (key: string): boolean => readings.has(key) && !readings.get(key)?.faults?.length;
    return settled
      .filter(([key]) => !told.has(key) && !(process.stderr.isTTY && isGood(key)))
      .map(([key, reply]) => replyLine(reply, readings.get(key)?.faults));
  }

  private statusLine(current: Unfinished): string {
    const commands = readRunningCommands(this.run, current).map(runningText);
    if (commands.length > 0) return commands.join('; ');
    const asked = current.history.openCalls().map(({ step }) => step);
    return `${duration(Date.now() - this.began)}: ${asked.length > 0 ? `waiting for ${asked.join(', ')}` : 'working'}`;
  }

  private readonly sayHowToResume = (): void => {
    showStatus('');
    if (!hasEnded(this.run)) tell(`Stopped. \`conclave next ${this.run.id}\` goes on from here.`);
  };
}

function replyLine(reply: Reply, [fault]: string[] = []): string {
  const how =
    reply.type === 'failure'
      ? `failed (${reply.kind}): ${reply.reason}`
      : `answered in ${duration(reply.ms)}${fault ? `, with a fault: ${fault}` : ''}`;
  return `  ${reply.step}${reply.attempt > 1 ? `, try ${reply.attempt},` : ''} ${clip(oneLine(how), 200)}`;
}
