// Which of the project's commands run right now, for whoever shows progress.
import { clip, duration, oneLine } from '../base/text.ts';

export interface RunningCommand {
  command: string;
  /** The side of the check: "base", "fix". */
  on: string;
  since: number;
}

/** A quicker command would only flicker. */
const SHOWN_AFTER_MS = 100;

const running = new Set<RunningCommand>();
let observer: ((commands: RunningCommand[]) => void) | undefined;

export const runningCommands = (): RunningCommand[] => [...running];

export function observeCommands(listener: typeof observer): void {
  observer = listener;
}

export async function whileRunning<T>(command: string, on: string, run: () => Promise<T>): Promise<T> {
  const entry = { command, on, since: Date.now() };
  const showing = setTimeout(() => {
    running.add(entry);
    observer?.(runningCommands());
  }, SHOWN_AFTER_MS);
  try {
    return await run();
  } finally {
    clearTimeout(showing);
    if (running.delete(entry)) observer?.(runningCommands());
  }
}

/** The time comes first, so that a narrow terminal cuts the command. */
export const runningText = ({ command, on, since }: RunningCommand): string =>
  `${duration(Date.now() - since)} on the ${on}: ${clip(oneLine(command), 120)}`;
