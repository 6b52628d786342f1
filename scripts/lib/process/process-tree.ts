import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { constants } from 'node:os';
import { basename } from 'node:path';
import { identify, type ProcessIdentity } from './identity.mjs';

/** A process that we started, with all that it starts in turn. */
export interface ProcessTree extends ProcessIdentity {
  /** Held in each member's environment, which finds those that left the process group. */
  mark?: string;
}

export const MARK_VARIABLE = 'CONCLAVE_PROCESS';
const LISTING_LIFE_MS = 100;
/** Go names a test's program PACKAGE.test. */
const STACK_SIGNALS: [RegExp, NodeJS.Signals][] = [
  [/^(?:node|python)/, 'SIGINT'],
  [/^java$|\.test$/, 'SIGQUIT'],
];

const living = new Set<ProcessTree>();
/** By mark, the processes that ran before a process tree began. They need no searching. */
const olderProcesses = new Map<string, Set<number>>();
let listing: { made: number; pids: number[] } | undefined;
let observer: ((processTree: ProcessTree) => void) | undefined;
let guarded = false;

/** Reports each marked process tree as it starts, so that a successor can end it if this process is killed. */
export function observeProcessTrees(listener: typeof observer): void {
  observer = listener;
}

/** Ties a process tree's life to ours. Returns the function that ends it. */
export function adopt(pid: number, mark?: string): () => void {
  const processTree = { pid, started: (mark && identify(pid)?.started) || 'unknown', mark };
  exitOnSignals();
  living.add(processTree);
  if (mark) {
    observer?.(processTree);
    olderProcesses.set(mark, new Set(recentProcesses().filter((other) => other < pid)));
  }
  return () => {
    if (living.delete(processTree)) signalProcessTree(processTree, 'SIGKILL');
    if (mark) olderProcesses.delete(mark);
  };
}

/** Ends what a dead process left behind, unless its id now belongs to a stranger. */
export function endOrphans(processTree: ProcessTree): void {
  const holder = identify(processTree.pid);
  if (holder?.started === processTree.started) signalProcessTree(processTree, 'SIGKILL');
  else signalMarked(processTree.mark, 'SIGKILL');
}

export function signalProcessTree({ pid, mark }: Pick<ProcessTree, 'pid' | 'mark'>, signal: NodeJS.Signals): void {
  if (process.platform === 'win32') spawnSync('taskkill', ['/pid', String(pid), '/T', '/F'], { windowsHide: true });
  else send(-pid, signal);
  signalMarked(mark, signal);
}

/** Makes Ctrl-C and its kin an ordinary exit, so that process trees end and `exit` listeners clean up. */
export function exitOnSignals(): void {
  if (guarded) return;
  guarded = true;
  process.prependListener('exit', () => {
    for (const processTree of living) signalProcessTree(processTree, 'SIGKILL');
  });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => process.exit(128 + constants.signals[signal]));
  }
}

/** Has the youngest member that can print its stack do so. Node can only under `--trace-sigint`. */
export function askForStack(mark: string | undefined): void {
  for (const pid of marked(mark).sort((a, b) => b - a)) {
    const program = basename(String(processFile(pid, 'cmdline')).split('\0')[0] ?? '');
    const [, signal] = STACK_SIGNALS.find(([name]) => name.test(program)) ?? [];
    if (!signal) continue;
    send(pid, signal);
    return;
  }
}

function signalMarked(mark: string | undefined, signal: NodeJS.Signals): void {
  for (const pid of marked(mark)) send(pid, signal);
}

function marked(mark: string | undefined): number[] {
  if (!mark) return [];
  const older = olderProcesses.get(mark);
  return listProcesses().filter(
    (pid) => !older?.has(pid) && processFile(pid, 'environ')?.includes(`${MARK_VARIABLE}=${mark}`),
  );
}

/** Seats start together, and share one listing. */
function recentProcesses(): number[] {
  if (!listing || performance.now() - listing.made > LISTING_LIFE_MS) {
    listing = { made: performance.now(), pids: listProcesses() };
  }
  return listing.pids;
}

/** Only Linux shows other processes' environments. */
const listProcesses = (): number[] =>
  process.platform === 'linux' ? readdirSync('/proc').map(Number).filter(Number.isInteger) : [];

/** Nothing if the process has ended, or is the kernel's or another user's. */
function processFile(pid: number, name: 'environ' | 'cmdline'): Buffer | undefined {
  try {
    return readFileSync(`/proc/${pid}/${name}`);
  } catch {
    return undefined;
  }
}

function send(target: number, signal: NodeJS.Signals): void {
  try {
    process.kill(target, signal);
  } catch {
    // It has ended already.
  }
}
