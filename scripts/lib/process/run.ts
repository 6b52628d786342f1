import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { closeSync, openSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { errorMessage } from '../base/errors.ts';
import { BoundedBuffer } from './bounded-buffer.ts';
import { adopt, askForStack, MARK_VARIABLE, signalProcessTree } from './process-tree.ts';

const GRACE_MS = 500;
const STACK_MS = 1000;
const DRAIN_MS = 250;

type Spawn = (file: string, args: readonly string[], options: SpawnOptions) => ChildProcess;

export interface ProcessOptions {
  cwd?: string;
  /** The whole environment; ours by default. */
  env?: NodeJS.ProcessEnv;
  /** Piped to stdin. */
  input?: string | Buffer;
  /** Opened as stdin: agent CLIs hang on a pipe or drop it. */
  inputFile?: string;
  timeoutMs?: number;
  /** At the time-out, first has the program print where it is, if its runtime can. */
  stack?: boolean;
  signal?: AbortSignal;
  /** How much of each stream to keep, from its start and its end. 8 MB by default. */
  keepBytes?: number;
  onStdout?: (chunk: Buffer) => void;
  onStderr?: (chunk: Buffer) => void;
  shell?: boolean;
  /** For a program that is known to leave nothing behind, such as git: skips the search for strays. */
  tidy?: boolean;
}

export interface Exit {
  ended: 'exited' | 'timed-out' | 'aborted' | 'not-started';
  /** Null unless it exited by itself. */
  code: number | null;
  signal: string | null;
  stdout: string;
  stdoutBytes: Buffer;
  /** For `not-started`, the reason. */
  stderr: string;
  truncated: boolean;
  ms: number;
}

/**
 * Runs a program in a process group of its own, and ends the whole group afterwards. It finishes on exit plus a short
 * drain, because a grandchild can hold the pipes open long after a time-out.
 */
export async function runProcess(file: string, args: readonly string[], options: ProcessOptions = {}): Promise<Exit> {
  const began = performance.now();
  const mark = options.tidy ? undefined : randomUUID();
  const stdout = new BoundedBuffer(options.keepBytes ?? 8 * 2 ** 20);
  const stderr = new BoundedBuffer(options.keepBytes ?? 8 * 2 ** 20);
  const exit = (ended: Exit['ended'], code: number | null = null, signal: string | null = null): Exit => {
    const stdoutBytes = stdout.bytes();
    const streams = { stdoutBytes, stdout: stdoutBytes.toString(), stderr: stderr.bytes().toString() };
    return { ended, code, signal, ...streams, truncated: stdout.truncated, ms: Math.round(performance.now() - began) };
  };

  if (options.signal?.aborted) return exit('aborted');
  const { child, failure } = start(await loadSpawn(), file, args, options, mark);
  if (child?.pid === undefined) return { ...exit('not-started'), stderr: errorMessage(await failure) };

  const end = adopt(child.pid, mark);
  const watch = watchDeadline({ pid: child.pid, mark }, options, end);
  const closed = new Promise((resolve) => child.once('close', resolve));
  child.stdout?.on('data', (chunk) => stdout.add(chunk)).on('data', (chunk) => options.onStdout?.(chunk));
  child.stderr?.on('data', (chunk) => stderr.add(chunk)).on('data', (chunk) => options.onStderr?.(chunk));

  await new Promise((resolve) => child.once('exit', resolve));
  const stopped = watch.finish();
  end();
  await drain(child, closed, options.tidy);
  return exit(stopped ?? 'exited', stopped ? null : child.exitCode, child.signalCode);
}

/** Runs a command line in the system's shell. */
export const runShell = (commandLine: string, options: ProcessOptions = {}): Promise<Exit> =>
  runProcess(commandLine, [], { ...options, shell: true });

/** On Windows only execa can start npm's .cmd shims. Elsewhere it would add nothing but its time to load. */
async function loadSpawn(): Promise<Spawn> {
  if (process.platform !== 'win32') return (file, args, options) => spawn(file, args, { ...options, detached: true });
  const { execa } = await import('execa');
  const plain = { extendEnv: false, buffer: false, cleanup: false, reject: false };
  return (file, args, options) => execa(file, args, { ...(options as object), ...plain }) as unknown as ChildProcess;
}

function start(spawner: Spawn, file: string, args: readonly string[], options: ProcessOptions, mark?: string) {
  const { cwd, shell, input, inputFile } = options;
  const env = { ...(options.env ?? process.env), ...(cwd && { PWD: cwd }), [MARK_VARIABLE]: mark };
  const opened = inputFile === undefined ? undefined : openSync(inputFile, 'r');
  const stdin = opened ?? (input === undefined ? 'ignore' : 'pipe');
  try {
    const child = spawner(file, args, { cwd, env, shell, stdio: [stdin, 'pipe', 'pipe'] });
    child.stdin?.on('error', () => {}).end(input);
    return { child, failure: new Promise((resolve) => child.once('error', resolve)) };
  } catch (error) {
    return { failure: error };
  } finally {
    if (opened !== undefined) closeSync(opened);
  }
}

/** Asks the process tree to stop at the time-out or on abort, and ends it if it does not. */
function watchDeadline(processTree: { pid: number; mark?: string }, options: ProcessOptions, end: () => void) {
  let stopped: 'timed-out' | 'aborted' | undefined;
  const timers: NodeJS.Timeout[] = [];
  const stop = (why: NonNullable<typeof stopped>): void => {
    stopped ??= why;
    signalProcessTree(processTree, 'SIGTERM');
    timers.push(setTimeout(end, GRACE_MS));
  };
  const abort = (): void => stop('aborted');
  const timeOut = (): void => {
    stopped ??= 'timed-out';
    if (options.stack) askForStack(processTree.mark);
    timers.push(setTimeout(stop, options.stack ? STACK_MS : 0, 'timed-out'));
  };
  if (options.timeoutMs) timers.push(setTimeout(timeOut, options.timeoutMs));
  if (options.signal?.aborted) abort();
  options.signal?.addEventListener('abort', abort);
  return {
    finish(): typeof stopped {
      for (const timer of timers) clearTimeout(timer);
      options.signal?.removeEventListener('abort', abort);
      return stopped;
    },
  };
}

async function drain(child: ChildProcess, closed: Promise<unknown>, tidy = false): Promise<void> {
  // The second wait lets output that is already in the pipe be read, even if this process was stalled meanwhile.
  const patience = () => sleep(DRAIN_MS, undefined, { ref: false }).then(() => sleep(20, undefined, { ref: false }));
  await (tidy ? closed : Promise.race([closed, patience()]));
  child.stdout?.destroy();
  child.stderr?.destroy();
}
