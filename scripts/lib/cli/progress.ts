import { clip, duration, oneLine } from '../base/text.ts';
import { hasEnded } from '../run/store/ending.ts';
import { untoldNotes } from '../run/store/handout.ts';
import type { History } from '../run/store/history.ts';
import { type Run, readHistory } from '../run/store/runs.ts';
import type { Standing } from '../run/store/standing.ts';
import { tell } from './print.ts';

/** Tells a person at a terminal how their run is going, on stderr. A host hears the notes with its steps instead. */
export class Progress {
  private readonly began = Date.now();
  private repliesTold: number | undefined;

  constructor(private readonly run: Run) {
    process.once('exit', this.sayHowToResume);
  }

  show(standing: Standing): void {
    if (standing.ending && this.repliesTold === undefined) return;
    const history = standing.ending ? readHistory(this.run) : standing.history;
    if (history.start.host) return;
    this.clearLine();
    for (const line of [...this.newReplies(history), ...untoldNotes(this.run, history.notes)]) tell(line);
    if (process.stderr.isTTY && standing.status === 'running') {
      const asked = history.openCalls().map(({ step }) => step);
      const line = `${duration(Date.now() - this.began)}: ${asked.length > 0 ? `waiting for ${asked.join(', ')}` : 'working'}`;
      process.stderr.write(clip(line, Math.max(20, process.stderr.columns - 1)));
    }
  }

  close(): void {
    this.clearLine();
    process.off('exit', this.sayHowToResume);
  }

  private newReplies(history: History): string[] {
    const replies = [...history.replies.entries()];
    const fresh = replies.slice(this.repliesTold ?? replies.length).filter(([key]) => history.calls.has(key));
    this.repliesTold = replies.length;
    return fresh.map(([, reply]) => {
      const how =
        reply.type === 'answer' ? `answered in ${duration(reply.ms)}` : `failed (${reply.kind}): ${reply.reason}`;
      return `  ${reply.step}${reply.attempt > 1 ? `, try ${reply.attempt},` : ''} ${clip(oneLine(how), 200)}`;
    });
  }

  private clearLine(): void {
    if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
  }

  private readonly sayHowToResume = (): void => {
    this.clearLine();
    if (!hasEnded(this.run)) tell(`Stopped. \`conclave next ${this.run.id}\` goes on from here.`);
  };
}
